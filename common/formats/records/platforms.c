/* The table that platform.h describes. The first that fits a record counts. */
#include "common/formats/records/platform.h"

/* clang-format off */
const struct platform PLATFORMS[] = {
    /* Discord's API, and DiscordChatExporter, which puts words of its own in service messages. */
    {.signs = {"content,timestamp,author.id"},
     .service = {"type=Recipient*", "type=Call", "type=Channel*", "type=Guild*",
                 "type=ThreadCreated", "type=[1-9]", "type=18", "type=46", "type=PollResult"},
     .text = "content", .author = "author.name,author.username", .date = "timestamp",
     .may_lack_text = true},

    /* The package that Discord sends on request. */
    {.signs = {"Contents,ID,Timestamp"},
     .text = "Contents", .id = "ID", .date = "Timestamp", .may_lack_text = true},

    /* Telegram Desktop. */
    {.signs = {"date_unixtime,type", "text_entities,type", "from_id,type=message",
               "action,type=service"},
     .service = {"type=service"},
     .text = "text", .author = "from,from_id", .date = "date", .may_lack_text = true},

    /* Messenger and Instagram, from "Download your information". */
    {.signs = {"sender_name,timestamp_ms"},
     .service = {"call_duration", "users", "is_unsent=true", "content=Liked a message",
                 "share,content=* sent an attachment."},
     .text = "content", .author = "sender_name", .date = "timestamp_ms",
     .may_lack_text = true, .bytes_as_letters = true},

    /* Messenger's encrypted chats. */
    {.signs = {"senderName,timestamp,isUnsent"},
     .service = {"isUnsent=true"},
     .text = "text", .author = "senderName", .date = "timestamp", .may_lack_text = true},

    /* Instagram's comments, whose keys are in the account's language. */
    {.signs = {"string_map_data.Comment", "string_map_data.Comentario"},
     .text = "string_map_data.Comment.value,string_map_data.Comentario.value",
     .date = "string_map_data.Time.timestamp,string_map_data.Hora.timestamp"},

    /* YouTube's API: a thread; then a comment, or a message of a live chat. */
    {.signs = {"snippet.topLevelComment"},
     .text = "snippet.topLevelComment.snippet.textOriginal,"
             "snippet.topLevelComment.snippet.textDisplay",
     .author = "snippet.topLevelComment.snippet.authorDisplayName",
     .date = "snippet.topLevelComment.snippet.publishedAt", .replies = "replies.comments"},
    {.signs = {"snippet.textOriginal", "snippet.textDisplay", "snippet.liveChatId"},
     .text = "snippet.textOriginal,snippet.textDisplay,snippet.displayMessage",
     .author = "snippet.authorDisplayName,authorDetails.displayName",
     .date = "snippet.publishedAt", .may_lack_text = true},

    /* yt-dlp's comments; then a line of its live chats, and a message in that line. */
    {.signs = {"parent,text,author_id", "parent=root,text"},
     .text = "text", .date = "timestamp"},
    {.signs = {"replayChatItemAction"},
     .replies = "replayChatItemAction.actions", .may_lack_text = true},
    {.signs = {"addChatItemAction.item.liveChatTextMessageRenderer"},
     .inner = "addChatItemAction.item.liveChatTextMessageRenderer"},
    {.signs = {"addChatItemAction.item.liveChatPaidMessageRenderer"},
     .inner = "addChatItemAction.item.liveChatPaidMessageRenderer"},
    {.signs = {"timestampUsec,authorName"},
     .text = "message.runs", .author = "authorName.simpleText", .date = "timestampUsec",
     .may_lack_text = true},

    /* youtube-comment-downloader. */
    {.signs = {"cid,text,votes"},
     .text = "text", .id = "cid", .date = "time_parsed,time"},

    /* TwitchDownloader; then chat-downloader. */
    {.signs = {"commenter,message.body"},
     .text = "message.body", .id = "_id", .author = "commenter.display_name,commenter.name",
     .date = "created_at", .may_lack_text = true},
    {.signs = {"message_type,message_id,author.name"},
     .text = "message", .id = "message_id", .author = "author.name", .date = "timestamp",
     .may_lack_text = true},

    /* Mastodon's API, where a boost has no content of its own; then its archive. */
    {.signs = {"account.acct,content"},
     .heading = "reblog.spoiler_text,spoiler_text", .text = "reblog.content,content",
     .author = "account.acct", .date = "created_at"},
    {.signs = {"actor,type=Create", "actor,type=Announce"},
     .heading = "object.summary", .text = "object.content", .id = "object.id", .author = "actor",
     .date = "published", .may_lack_text = true},

    /* Reddit: its API's wrappers; a comment; a submission. */
    {.signs = {"kind=t[13],data"}, .inner = "data"},
    {.signs = {"kind=Listing,data", "kind=more,data"},
     .replies = "data.children", .may_lack_text = true},
    {.signs = {"subreddit,body", "link_id,body"},
     .text = "body", .date = "created_utc", .replies = "replies"},
    {.signs = {"selftext,title"},
     .heading = "title", .text = "selftext", .date = "created_utc"},

    /* X's archive: tweets, long tweets, likes, conversations and their messages. */
    {.signs = {"tweet.full_text"}, .inner = "tweet"},
    {.signs = {"noteTweet.core"},
     .text = "noteTweet.core.text", .id = "noteTweet.noteTweetId", .date = "noteTweet.createdAt"},
    {.signs = {"like.tweetId"},
     .text = "like.fullText", .id = "like.tweetId", .may_lack_text = true, .escapes_html = true},
    {.signs = {"dmConversation"}, .replies = "dmConversation.messages", .may_lack_text = true},
    {.signs = {"messageCreate"},
     .text = "messageCreate.text", .id = "messageCreate.id", .author = "messageCreate.senderId",
     .date = "messageCreate.createdAt", .may_lack_text = true, .escapes_html = true},

    /* X's API: what its streams and pages say when they have no tweet. */
    {.signs = {"delete.status", "limit.track", "scrub_geo.user_id", "status_withheld.id",
               "user_withheld.id", "disconnect.code", "warning.code", "meta.result_count=0",
               "errors.0.title,errors.0.type,!data"},
     .may_lack_text = true},

    /* And a tweet, in version 1.1 or 2. A program that held `id` as a double has rounded it. */
    {.signs = {"id_str", "full_text", "truncated", "extended_tweet", "retweeted_status",
               "retweet_count", "favorite_count", "in_reply_to_status_id", "note_tweet",
               "note_post", "referenced_tweets", "referenced_posts", "edit_history_tweet_ids",
               "edit_history_post_ids", "public_metrics", "possibly_sensitive", "author_id",
               "conversation_id"},
     .id = "id_str", .author = "user.screen_name,author.username,author_id", .date = "created_at",
     .is_tweet = true, .escapes_html = true},

    {.signs = {NULL}},
};
/* clang-format on */

_Static_assert(COUNT_OF(PLATFORMS) - 1 <= 32, "a set of platforms is a uint32_t");
