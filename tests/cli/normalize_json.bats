#!/usr/bin/env bats
# JSON documents, and each platform's shapes.
load common
load normalize

# each_way COLUMNS EXPECTED [OPTION...]: for the JSON on standard input, on one line and indented.
each_way() {
    cat >given
    python3 -m json.tool --compact given | shows "$@"
    python3 -m json.tool given | shows "$@"
}

posts() {
    each_way id,raw,author,date "$@"
}

@test "a document is an array of posts, or an object that holds one" {
    each_way id,raw '1|a/2|b' <<<'[{"id":1,"text":"a"},{"id":2,"text":"b"}]'
    each_way id,raw '1|a/2|b' <<<'{"id":9,"x":[{"y":1}],"r":{"comments":[{"text":"a"},{"text":"b"}]}}'
    each_way raw 'a/b' <<<'{"101":{"tweet":"a"},"102":{"tweet":"b"}}'
    each_way raw 'a/b' <<<'{"tags":["x"],"tweets":["a","b"]}'
    each_way raw 'a/b' <<<'["a","b"]'
    each_way raw 'a/b' <<<'{"content":[{"id":1,"text":"a"},{"id":2,"text":"b"}]}'
    each_way raw,label 'a|1' --text-column d.x --label-column y <<<'{"l":[{"d":{"x":"a"},"y":true}]}'
    gives '{\n"text":"a"\n}\n{\n"text":"b"\n}\n' 'id|raw|text/1|a|a/2|b|b'
    gives '{\n"messages":[]\n}' 'id|raw|text'
}

@test "a choice of lists is the user's" {
    local two='{"train":[{"text":"a"}],"test":[{"text":"b"}]}'
    fails "$two" 'both "train" and "test" could hold the posts; choose one with --records'
    each_way raw b --records test <<<"$two"
    each_way raw b --records '.test[]' <<<"$two"
    fails "$two" 'no posts at "dev"' --records dev
    local both='{"message":"ok","data":[{"text":"a"}]}'
    fails "$both" 'give --records data for those, or --records . for its own'
    fails '{"message":"ok","r":{"hits":[{"id":1,"text":"a"}]}}' 'give --records r.hits'
    each_way raw a --records data <<<"$both"
    each_way raw ok --records . <<<"$both"
}

@test "an array is one text only if it is fragments" {
    each_way raw 'eres un tonto' <<<'{"text":["eres un ",{"type":"bold","text":"tonto"}]}'
    fails '{"text":"a"}\n{"text":[{"id":1,"x":"b"}]}\n' 'stdin:2: no text under "text"'
    fails '{"text":{"0":"a","1":"b"},"label":{"0":0,"1":1}}' "to_json(orient='records')"
    fails '{"text":["a","b"],"label":[0,1]}' "to_json(orient='records')"
}

@test "half an emoji becomes U+FFFD, and what follows it stays" {
    shows raw 'a� b�c😡\\ud83d�' <<<'{"text":"a\ud83d b\ude21c\ud83d\ude21\\ud83d\ud83d"}'
}

@test "a fault in a document is given its line" {
    fails '[\n{"text":"a"},\n{"text":b}\n]' 'stdin:3: bad JSON'
    fails '[\n{"text":"a"},\n{"x":1}\n]' 'stdin:3: no text under "text"'
    fails '[\n{"text":"a"},\n' 'cut short'
    printf '[\n{"id":1,"text":"a"},\n{"id":2},\n{"id":3,"text":"c"}]' |
        shows id,raw,note '1|a|/2||error/3|c|' --rejects bad
    same "$(cut -f2,4 bad | tail -n 1)" $'3\t{"id":2}'
}

@test "a document too large to hold gives the rows of a small one" {
    seq -f '{"id":%g,"text":"un \"texto\" {con} [marcas], \\\\"}' 380000 | sed 's/"texto"/\\"texto\\"/' >lines
    normalize lines >expected
    { printf '{"n":1.5,"a":{"b":[1]},"r":{"posts":[' && paste -sd, lines && printf ']},"z":"x"}'; } >in
    normalize in | cmp - expected
    head -c -9 in | refuses 1 'cut short' normalize
}

@test "Discord" {
    posts '2|vete|beto|2026-01-02T03:04:05+00:00' <<'END'
{"channel":{"id":"5"},"messages":[
 {"id":"1","type":"GuildMemberJoin","timestamp":"t","content":"Joined the server.","author":{"id":"8","name":"ana"}},
 {"id":"2","type":"Reply","timestamp":"2026-01-02T03:04:05+00:00","content":"vete","author":{"id":"9","name":"beto"},
  "embeds":[{"fields":[{"text":"x"}]}]},
 {"id":"3","type":"Default","timestamp":"t","content":"","author":{"id":"8","name":"ana"}}]}
END
    each_way id,raw,date '7|vete|2026-01-02' <<<'[{"ID":7,"Timestamp":"2026-01-02","Contents":"vete"}]'
}

@test "Telegram, one chat or a whole account" {
    posts '2|@ana vete|Beto|d2/1|hola|user3|d3' <<'END'
{"contacts":{"list":[{"first_name":"Ana"}]},"chats":{"list":[{"name":"vacío","messages":[]},{"name":"G","messages":[
 {"id":1,"type":"service","date":"d1","actor":"Ana","action":"pin_message","text":"","text_entities":[]},
 {"id":2,"type":"message","date":"d2","from":"Beto","from_id":"user2",
  "text":[{"type":"mention","text":"@ana"}," vete"],"text_entities":[{"type":"plain","text":"x"}]}]}]},
 "left_chats":{"list":[{"messages":[{"id":1,"type":"message","date":"d3","from":null,"from_id":"user3","text":"hola"}]}]}}
END
}

@test "Messenger and Instagram" {
    posts '1|vete|José|2023-11-14T22:13:20Z' <<'END'
{"participants":[{"name":"Ana"}],"messages":[
 {"sender_name":"Ana","timestamp_ms":1,"photos":[{"uri":"a.jpg"}]},
 {"sender_name":"Jos\u00c3\u00a9","timestamp_ms":1700000000123,"content":"vete"},
 {"sender_name":"Ana","timestamp_ms":1,"content":"You missed a call.","call_duration":0}],"title":"Ana"}
END
    each_way raw,date 'vete|1970-01-01T00:01:00Z' \
        <<<'[{"string_map_data":{"Comment":{"value":"vete"},"Time":{"timestamp":60}}}]'
}

@test "YouTube's API, with replies, and its downloaders" {
    posts 't|a & b|@ana|d1/t.r|vete|@beto|d2' <<'END'
{"items":[{"id":"t","snippet":{"topLevelComment":{"snippet":
  {"textDisplay":"a &amp; b","textOriginal":"a & b","authorDisplayName":"@ana","publishedAt":"d1"}}},
 "replies":{"comments":[{"id":"t.r","snippet":{"textDisplay":"vete","authorDisplayName":"@beto","publishedAt":"d2"}}]}}]}
END
    posts 'c|vete|@ana|1970-01-02T00:00:00Z' <<'END'
{"id":"v","title":"Video","description":"x","chapters":[{"title":"y"}],
 "comments":[{"id":"c","parent":"root","text":"vete","author":"@ana","author_id":"U","timestamp":86400}]}
END
    posts 'c|vete|@ana|hace un día' <<<'{"cid":"c","text":"vete","time":"hace un día","author":"@ana","votes":"0"}'
    shows id,raw,author,date 'm|vete 😡|ana|2023-11-14T22:13:20Z' <<'END'
{"replayChatItemAction":{"actions":[{"addChatItemAction":{"item":{"liveChatViewerEngagementMessageRenderer":{"message":{"runs":[{"text":"Aviso"}]}}}}}]}}
{"replayChatItemAction":{"actions":[{"addChatItemAction":{"item":{"liveChatTextMessageRenderer":{"message":{"runs":[{"text":"vete "},{"emoji":{"emojiId":"😡"}}]},"authorName":{"simpleText":"ana"},"id":"m","timestampUsec":"1700000000000000"}}}}]}}
END
}

@test "Twitch and Mastodon, whose HTML stays as given" {
    posts 'c|vete|Ana|d' <<'END'
{"video":{"title":"x"},"comments":[{"_id":"c","created_at":"d","commenter":{"display_name":"Ana"},
 "message":{"body":"vete","fragments":[{"text":"vete"}]}}],"embeddedData":null}
END
    posts '1|Aviso\n<p>a &amp; b</p>|ana|d/2|<p>vete</p>|beto|d' <<'END'
{"ancestors":[{"id":"1","created_at":"d","spoiler_text":"Aviso","content":"<p>a &amp; b</p>","account":{"acct":"ana"}}],
 "descendants":[{"id":"2","created_at":"d","content":"","reblog":{"content":"<p>vete</p>"},"account":{"acct":"beto"}}]}
END
}

@test "Reddit: a thread, with the replies to its comments" {
    each_way id,raw,author 's|Título\ncuerpo|ana/c|vete|beto/r|no|ana' <<'END'
[{"kind":"Listing","data":{"children":[{"kind":"t3","data":{"id":"s","title":"Título","selftext":"cuerpo","author":"ana"}}]}},
 {"kind":"Listing","data":{"children":[
  {"kind":"t1","data":{"id":"c","subreddit":"x","body":"vete","author":"beto","replies":{"kind":"Listing","data":{"children":[
   {"kind":"t1","data":{"id":"r","subreddit":"x","body":"no","author":"ana","replies":""}}]}}}},
  {"kind":"more","data":{"count":3,"children":["a"]}}]}}]
END
}

@test "X's archive: tweets and direct messages" {
    printf 'window.YTD.tweets.part0 = [\n {"tweet" : {"id_str":"7","full_text":"a &lt;3","created_at":"d"}}\n]' |
        shows id,raw,date '7|a <3|d'
    printf '%s' 'window.YTD.direct_messages.part0 = [{"dmConversation":{"messages":[{"joinConversation":{}},' \
        '{"messageCreate":{"id":"7","senderId":"9","text":"vete","createdAt":"d"}}]}}];' |
        shows id,raw,author,date '7|vete|9|d'
}

@test "X's API under its present names, past empty pages and notices" {
    shows id,raw,author '1|entero|ana/2|original entero|8/3|c|' <<'END'
{"meta":{"result_count":0}}
{"data":[{"id":"1","author_id":"7","text":"ent…","note_post":{"text":"entero"}},{"id":"2","author_id":"8","text":"RT…","referenced_posts":[{"type":"retweeted","id":"9"}]}],"includes":{"users":[{"id":"7","username":"ana"}],"posts":[{"id":"9","text":"ori…","note_post":{"text":"original entero"}}]}}
{"data":[],"meta":{}}
{"delete":{"status":{"id":1}}}
{"errors":[{"title":"Not Found Error","type":"about:blank","message":"no"}]}
{"id_str":"3","text":"c"}
END
}
