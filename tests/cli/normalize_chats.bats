#!/usr/bin/env bats
# Chats saved as text.
load common
load normalize

LRM=$'\xe2\x80\x8e' NARROW=$'\xe2\x80\xaf' NBSP=$'\xc2\xa0'

@test "WhatsApp's stamps, in each locale" {
    for stamp in "3/5/24, 9:29${NARROW}p.${NBSP}m." '03/05/2024 21:29' '5/3/24, 9:29 PM' '3/5/24 9:29 pm' \
        '3.5.24, 21.29' '3/5/24 9:29 de la noche'; do
        printf '%s - Ana: uno\n%s - El Gordo: dos: tres\n' "$stamp" "$stamp" |
            shows id,raw,author,date "1|uno|Ana|$stamp/2|dos: tres|El Gordo|$stamp"
        printf '[%s] Ana: uno\r\n' "$stamp" | shows raw,author,date "uno|Ana|$stamp"
    done
    shows raw,author 'uno|Ana/dos|Beto' <<<$'[21:29, 3/5/2024] Ana: uno\n[21:30, 3/5/2024] Beto: dos'
}

@test "WhatsApp on Android: a message is a row, however many its lines, and notices are none" {
    sed 's|^>|3/5/24, 21:29 -|; s/$/\r/' >in <<'END'
> Los mensajes y las llamadas están cifrados de extremo a extremo.
> Ana cambió el nombre del grupo a "Vecinos: calle 5"
> Ana: uno

[3/5, 20:00] Beto: pegado
> Beto: <Multimedia omitido>
> Beto: Se eliminó este mensaje.
> Beto: IMG-1.jpg (archivo adjunto)
mira
> Beto: te odio (archivo adjunto)
> Ana: vete <Se editó este mensaje.>
END
    shows raw 'uno\n\n[3/5, 20:00] Beto: pegado/mira/te odio (archivo adjunto)/vete' <in 2>err
    grep -F 'left out: 4' err
}

@test "WhatsApp on iOS marks what it wrote itself" {
    sed "s|>|[3/5/24, 21:29:00]|; s/~/$LRM/g" >in <<'END'
> Vecinos: ~Los mensajes y las llamadas están cifrados de extremo a extremo.
~> Ana: ~imagen omitida
~> Ana: mira esto ~imagen omitida
> Beto: vete
ya
END
    shows raw,author 'mira esto|Ana/vete\nya|Beto' <in
}

@test "Twitch's logs" {
    shows raw,author,date 'hola: tú|ana|2026-12-01 10:00:01/vete|beto|2026-12-02 09:00:00' <<'END'
# Start logging at 2026-12-01 10:00:00 CST
[10:00:00] connected
[10:00:01]  ana: hola: tú
[10:00:02] ana has been timed out for 10m: spam
# Stop logging at 2026-12-01 11:00:00CST

# Start logging at 2026-12-02 09:00:00 CST
[09:00:00] beto: vete
END
    for line in '[0:00:05] ana: vete' '[2026-12-01 10:00:00 UTC] ana: vete' \
        '[2026-12-01 10:00:00] #canal ana: vete' '[10:00:00] <@ana> vete'; do
        shows raw,author 'vete|ana' <<<"$line"
    done
}

@test "stamped lines that are no chat are not dropped in silence" {
    fails '3/5/24 21:29 - hola\n3/5/24 21:30 - adiós\n' '--format lines'
    shows raw '[00:00:05] hola' <<<'[00:00:05] hola'
    { echo 'resto de un mensaje' && seq -f '3/5/24 21:%g - Ana: hola' 10 13; } >in
    refuses 1 'name the form with --format' normalize in
    shows author '/Ana/Ana/Ana/Ana' --format whatsapp <in
}

@test "a WhatsApp line starts a message whatever kind of spaces it has" {
    for space in ' ' $'\xc2\xa0' $'\xe2\x80\xaf' $'\xc2\xa0 '; do
        for stamp in '4/1/27,_9:20_-_' '[4/1/27,_9:20:05]_'; do
            printf '%s\n' "${stamp//_/ }Ana: hola" "${stamp//_/$space}Beto:${space}idiota" >chat.txt
            same "$(normalize chat.txt | tsvexport --to tsv --no-header --columns author,raw)" \
                $'Ana\thola\nBeto\tidiota'
        done
    done
}
