#!/usr/bin/env bats
# Compressed files and workbooks.
load common
load normalize

# workbook ROWS [STRINGS [SETTINGS]]: makes book.xlsx, whose first visible sheet has those rows.
workbook() {
    local type=http://schemas.openxmlformats.org/officeDocument/2006/relationships
    mkdir -p xl/_rels xl/worksheets
    cat >xl/_rels/workbook.xml.rels <<END
<Relationships><Relationship Id="a" Type="$type/worksheet" Target="worksheets/one.xml"/>
<Relationship Id="b" Type="$type/worksheet" Target="/xl/worksheets/two.xml"/>
<Relationship Id="c" Type="$type/styles" Target="styles.xml"/>
<Relationship Id="d" Type="$type/sharedStrings" Target="strings.xml"/></Relationships>
END
    echo "<workbook>${3:-}<sheets><sheet name='Vieja' state='hidden' r:id='b'/><sheet name='Marzo' r:id='a'/>
        <sheet name='Abril' r:id='b'/></sheets></workbook>" >xl/workbook.xml
    echo '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy\ hh:mm"/>
        <numFmt numFmtId="165" formatCode="00000"/><numFmt numFmtId="166" formatCode="[Red]0.0&quot; días&quot;"/>
        </numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>
        <xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>' >xl/styles.xml
    echo "<sst>${2:-}</sst>" >xl/strings.xml
    echo "<x:worksheet><x:sheetData>$1</x:sheetData></x:worksheet>" >xl/worksheets/one.xml
    echo "<worksheet><row>$(inline texto)</row><row>$(inline abril)</row></worksheet>" >xl/worksheets/two.xml
    rm -f book.xlsx
    zip -qr book.xlsx xl
}

inline() {
    printf '<c t="inlineStr"><is><t>%s</t></is></c>' "$@"
}

@test "zstd, xz, bzip2 and zip, from a file or a pipe" {
    printf 'id,text\n7,año\n' >in.csv
    for packer in 'zstd -qc' 'xz -c' 'bzip2 -c' 'zip -q -'; do
        $packer in.csv >packed
        shows id,raw '7|año' packed
        shows id,raw '7|año' < <(cat packed)
        head -c -5 packed | refuses 1 'cut short' normalize
    done
    gives 'BZh9 es un texto\n' 'id|raw|text/1|BZh9 es un texto|bzh9 es un texto'
    zstd -q </dev/null | refuses 1 'the input is empty' normalize
    tar -cz in.csv | refuses 1 'a tar archive' normalize
}

@test "in a zip, the chat is found among its pictures, and a choice is refused" {
    echo '3/5/24 21:29 - Ana: vete' >'Chat de WhatsApp con Mamá.txt'
    echo x | tee foto.jpg uno.txt >dos.txt
    python3 -m zipfile -c chat.zip foto.jpg uno.txt Chat*
    shows raw vete chat.zip 2>err
    grep -F 'only "Chat de WhatsApp con Mamá.txt" is read' err
    zip -q two.zip foto.jpg uno.txt dos.txt
    refuses 1 'several files, such as "uno.txt", "dos.txt"' normalize two.zip
    zip -qP secreto locked.zip uno.txt
    refuses 1 'has a password' normalize locked.zip
}

@test "a file that expands without reason is refused" {
    { echo id,text && yes "$(printf %4000s '')" | head -c 300M; } | zstd -q1 >bomb || [ -s bomb ]
    refuses 1 'over 1000 times its size' normalize bomb
}

@test "a workbook's texts: shared, in runs, escaped, and taken for formulas" {
    workbook "<row>$(inline texto nota)</row>
        <row><c t='s'><v>0</v></c></row><row r='9'><c r='A9' t='s'><v>1</v></c><c r='B9' t='b'><v>1</v></c></row>
        <row><c><f>) hola</f><v/></c><c t='str'><f>A1</f><v>a, \"b\"</v></c></row>" \
        '<si><r><t>ve</t></r><r><t xml:space="preserve">te &amp; </t></r><rPh><t>x</t></rPh></si>
        <si><t>a_x000A_b_xD83D__xDE21_ _x005F_x0041_</t></si>'
    shows raw,nota 'vete & |/a\nb😡 _x0041_|TRUE/=) hola|a, "b"' book.xlsx
    shows raw 'vete & /a\nb😡 _x0041_/=) hola' < <(cat book.xlsx)
    for case in '0|' '=) hola|<calcPr fullCalcOnLoad="1"/>'; do
        workbook "<row>$(inline texto)</row><row><c><f>) hola</f><v>0</v></c></row>" '' "${case#*|}"
        shows raw "${case%|*}" book.xlsx
    done
}

@test "a workbook's long ids and dates are intact" {
    local rows
    rows="<row>$(inline text n)</row>$(printf "<row>$(inline a)<c s='%s'><v>%s</v></c></row>" \
        0 1295422384430886913 0 1.29542238443089E+18 0 0.29999999999999999 0 -3 1 45415 2 45415.895138888889 \
        2 0.5 3 42 4 2.5)"
    workbook "$rows"
    shows n '1295422384430886913/1295422384430890000/0.3/-3/2024-05-03/2024-05-03 21:29:00/12:00:00/00042/2.5' book.xlsx
    workbook "$rows" '' '<workbookPr date1904="1"/>'
    same "$(normalize book.xlsx | column n | sed -n 5p)" 2028-05-04
}

@test "a workbook's title is skipped, and --sheet chooses another sheet" {
    workbook "<row>$(inline Informe)</row><row r='3'><c r='B3' t='str'><v>id</v></c>$(inline text)</row>
        <row><c r='B4'><v>7</v></c>$(inline marzo)</row>"
    shows id,raw '7|marzo' book.xlsx 2>err
    grep -F 'only "Marzo" is read' err
    shows raw abril --sheet abril book.xlsx
    shows raw abril --sheet 2 book.xlsx
    refuses 1 'no sheet "Mayo" among "Vieja", "Marzo", "Abril"' normalize --sheet Mayo book.xlsx
}

@test "a workbook is not guessed at, nor trusted" {
    workbook "<row>$(inline 'vete, ya')</row><row>$(inline hola)</row>"
    refuses 1 --columns normalize book.xlsx
    shows raw 'vete, ya/hola' --columns text book.xlsx
    workbook "<row>$(inline text)</row><row><c t='s'><v>5</v></c></row>"
    refuses 1 "a cell's text is missing" normalize book.xlsx
    echo '<!DOCTYPE a [<!ENTITY b "c">]><a/>' >xl/strings.xml
    zip -qr book.xlsx xl
    refuses 1 DOCTYPE normalize book.xlsx
}
