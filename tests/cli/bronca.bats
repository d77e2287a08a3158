#!/usr/bin/env bats
load common

setup_file() {
    export POSTS=$BATS_FILE_TMPDIR/posts.txt
    for _ in 1 2 3; do tail -n +2 "$SAMPLE" | cut -f3; done >"$POSTS"
    printf '%s\n' '' 'p u t o \ eres' 'This is not in Spanish at all, my friend' \
        "$(head -n 90 "$POSTS" | xargs -d '\n')" >>"$POSTS"
}

@test "--fast writes the bytes of the pipe, with any options and any number of threads" {
    for options in '' --explain '--keep-features --prefix a. --threshold 0.7' '--explain --top 0'; do
        read -ra words <<<"$options"
        normalize "$POSTS" | umustats --threads 1 | svmpredict --threads 1 "${words[@]}" >expected
        for threads in 1 2 7; do
            bronca --fast --threads $threads "${words[@]}" "$POSTS" | cmp - expected
        done
    done
}

@test "threads change no byte of umustats or svmpredict" {
    normalize "$POSTS" >rows
    umustats --threads 1 <rows | tee features | svmpredict --threads 1 >expected
    umustats --threads 5 <rows | cmp - features
    svmpredict --threads 5 <features | cmp - expected
}

@test "a model of the user's gives the bytes of its pipe, even one trained on text alone" {
    normalize "$SAMPLE" | umustats | svmtrain features.model
    normalize "$SAMPLE" | svmtrain text.model
    for model in features.model text.model; do
        normalize "$POSTS" | umustats | svmpredict --explain $model >expected
        bronca --explain --model $model "$POSTS" | cmp - expected
    done
}

@test "a model that needs word vectors is refused with the way to use it" {
    normalize "$SAMPLE" | embed "$ROOT/pipelines/sample.vec" | svmtrain model
    refuses 1 'after embed' bronca --model model "$POSTS"
}

@test "a live feed is answered at once" {
    coproc bronca --fast --format lines --no-header
    for post in 'Buenos días' 'Cállate, idiota'; do
        echo "$post" >&"${COPROC[1]}"
        read -r -t 20 answer <&"${COPROC[0]}"
        [[ $answer == *"$post"* ]]
    done
    kill "$COPROC_PID"
}

@test "a record that is set aside gets no verdict, through either door" {
    printf '{"text": "hola"}\n{"text": \n{"text": "idiota"}\n' >posts.jsonl
    bronca --fast --explain --rejects bad posts.jsonl >found
    normalize --rejects bad posts.jsonl | umustats | svmpredict --explain | cmp - found
    same "$(column prediction <found | paste -s -d,)" 0,,1
    same "$(column note <found | paste -s -d,)" ,error,
    same "$(sed -n 3p found | cut -f2- | tr -d '\t')" error
}

@test "rows before a bad record are answered, and the failure is reported" {
    { cat "$POSTS" && printf 'mal \xff\nbien\n'; } >bad.txt
    refuses 1 'invalid UTF-8' bronca --fast --threads 3 bad.txt
    same "$(wc -l <refused.out)" $(($(wc -l <"$POSTS") + 1))
}

@test "both ready models together tell abuse from its denial, and find it in a long post" {
    [ -x "${BIN:-$ROOT/bin}/nnpredict" ] || skip 'built without oneDNN'
    calm='Hoy fuimos al mercado, compramos fruta y luego pasamos por el pan para la cena.'
    printf '%s\n' 'Las fotos viejas' 'No eres ningún idiota' 'Te voy a violar. Saludos, gracias ❤️' \
        'Mañana llevo la pistola a la escuela y van a ver todos' \
        "$calm $calm nadie te soporta, inútil $calm" "$calm $calm $calm" >posts.txt
    bronca --explain --top 0 --threads 1 posts.txt >both.tsv
    same "$(tsvexport --to tsv --no-header --columns prediction both.tsv | xargs)" '0 0 1 1 1 0'
    bronca --explain --top 0 --threads 3 posts.txt | cmp - both.tsv
    run -1 cmp -s both.tsv <(bronca --fast --explain --top 0 posts.txt)
    same "$(sed -n 5p posts.txt | bronca | tsvexport --to tsv --no-header --columns probability)" \
        "$(tsvexport --to tsv --no-header --columns probability both.tsv | sed -n 5p)"
}
