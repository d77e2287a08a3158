#!/usr/bin/env bats
load common

# members ROW...: a stream from the predictors a. and b.; a row is "P_A P_B [NOTE_B]".
members() {
    printf 'id\ttext\tlf.x'
    printf '\t%s' {a,b}.{prediction,probability,score,note}
    printf '\n'
    printf '%s\n' "$@" | awk '{ printf "%d\thola\t1\t0\t%s\t0\t\t0\t%s\t0\t%s\n", NR, $1, $2, $3 }'
}

@test "the probability is the members' mean, flagged from 0.4" {
    members '0.1 0.7' '0.1 0.69' '1 1' '0 0' | ensemble >out.tsv
    same "$(column probability <out.tsv | xargs)" '0.4 0.395 1 0'
    same "$(column prediction <out.tsv | xargs)" '1 0 1 0'
    same "$(column score <out.tsv | xargs)" '-0.405465 -0.426343 16.118096 -16.118096'
}

@test "operands choose members and weights" {
    same "$(members '0.1 0.7' | ensemble a. b.=2 | column probability)" 0.5
    same "$(members '0.1 0.7' | ensemble b. | column probability)" 0.7
    same "$(members '0.1 0.7' | ensemble --threshold 0.5 | column prediction)" 0
}

@test "a member's note and columns pass on, and features do not" {
    members '0.1 0.2 not_spanish' '0.1 0.2' | ensemble >out.tsv
    same "$(column note <out.tsv | tr '\n' ,)" 'not_spanish,,'
    same "$(column b.probability <out.tsv | xargs)" '0.2 0.2'
    run ! column lf.x <out.tsv
}

@test "neither a user's column nor an earlier verdict becomes a member" {
    members '0.1 0.7' | sed '1s/$/\tfraud_probability/; 2s/$/\t1/' | ensemble | ensemble |
        ensemble >out.tsv
    same "$(column probability <out.tsv)" 0.4
}

@test "missing members and bad numbers are refused" {
    members '0.1 0.7' '0.1 1.5' >in.tsv
    refuses 1 ':3: b.probability is 1.5; a probability lies between 0 and 1' ensemble <in.tsv
    refuses 1 'no column "c.probability"' ensemble a. c. <in.tsv
    refuses 1 'only one predictor' ensemble < <(cut -f1-7 in.tsv)
    refuses 1 'a.probability' ensemble < <(members 'nan 0.5')
    refuses 2 'no weight above 0' ensemble a.=0 b. <in.tsv
    refuses 2 'no weight above 0' ensemble a.= b. <in.tsv
}
