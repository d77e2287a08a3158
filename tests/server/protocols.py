"""What each endpoint says, for good requests and bad, and for models of any heads."""

import contextlib
import gzip
import json
import subprocess
import unittest
from pathlib import Path

from harness import (
    ANALYZE,
    CLASSIFY,
    MODERATIONS,
    SUGGEST,
    Json,
    Server,
    bronca,
    comment,
    correction,
    sample_posts,
)

POSTS = sample_posts()[:40]
SIX = ["--model", "six.model"]


class Protocols(unittest.TestCase):
    server: Server

    @classmethod
    def setUpClass(cls) -> None:
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        cls.server = stack.enter_context(Server(*SIX))

    def scores(self, body: Json) -> Json:
        return self.server.call(ANALYZE, body).json["attributeScores"]

    def test_sentences_are_scored_apart_and_counted_in_utf16(self) -> None:
        sentences = ["😀 Buenos días.  ", "¡Eres un idiota!\n", "Son 3.5 kilos"]
        scores = self.scores(comment("".join(sentences), spanAnnotations=True))["TOXICITY"]
        *parts, whole = (
            float(r["probability"]) for r in bronca([*sentences, "".join(sentences)], *SIX)
        )
        self.assertEqual(scores["summaryScore"]["value"], whole)
        self.assertEqual(
            [(span["begin"], span["end"], span["score"]["value"]) for span in scores["spanScores"]],
            list(zip([0, 17, 34], [17, 34, 47], parts, strict=True)),
        )
        spans = self.scores(comment("a. " * 500, spanAnnotations=True))["TOXICITY"]["spanScores"]
        self.assertEqual((len(spans), spans[-1]["end"]), (200, 1500))

    def test_scores_under_a_threshold_are_left_out(self) -> None:
        score = self.scores(comment("hola"))["TOXICITY"]["summaryScore"]["value"]
        for threshold, expected in (score, ["TOXICITY"]), (score + 1e-6, []):
            wanted = {"TOXICITY": {"score_threshold": threshold}}
            body = {"comment": {"text": "hola"}, "requested_attributes": wanted}
            self.assertEqual(list(self.scores(body)), expected)

    def test_attributes_that_are_not_judged_can_be_dropped(self) -> None:
        body = comment("hola", "SEVERE_TOXICITY", "THREAT", "SPAM", dropUnsupportedAttributes=True)
        self.assertEqual(list(self.scores(body)), ["THREAT"])

    def test_perspectives_errors_have_their_types(self) -> None:
        for body, expected in [
            (comment(""), "COMMENT_EMPTY"),
            ({}, "COMMENT_EMPTY"),
            (comment("ñ" * 10240 + "a"), "COMMENT_TOO_LONG"),
            ({"comment": {"text": "a"}, "requestedAttributes": {}}, "NO_REQUESTED_ATTRIBUTES"),
            (comment("a", "SEVERE_TOXICITY"), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
            ({"comment": {"text": 7}}, "INVALID_REQUEST"),
            (comment("a", *map(str, range(33))), "INVALID_REQUEST"),
            (b'{"comment": {"text": "\xf1"}}', "INVALID_REQUEST"),
            (b'{"comment": \xff', "INVALID_REQUEST"),
            (b'{"context": ' + b"[" * 64 + b"]" * 64 + b"}", "INVALID_REQUEST"),
            (comment("a", context=[0] * 20000), "INVALID_REQUEST"),
            (b"[]", "INVALID_REQUEST"),
            (b"", "INVALID_REQUEST"),
        ]:
            with self.subTest(body=str(body)[:60]):
                reply = self.server.call(ANALYZE, body)
                error = reply.json["error"]
                self.assertEqual((reply.status, error["code"]), (400, 400))
                self.assertEqual(error["details"][0]["errorType"], expected)
        self.assertIn("TOXICITY", self.scores(comment("ñ" * 10240)))

    def test_a_body_may_be_compressed_chunked_or_marked(self) -> None:
        data = json.dumps(comment("eres un idiota")).encode()
        expected = self.server.call(ANALYZE, data).body
        zipped = {"Content-Encoding": "gzip"}
        self.assertEqual(self.server.call(ANALYZE, gzip.compress(data), zipped).body, expected)
        self.assertEqual(self.server.call(ANALYZE, iter([data[:9], data[9:]])).body, expected)
        self.assertEqual(self.server.call(ANALYZE, b"\xef\xbb\xbf" + data).body, expected)
        self.assertEqual(self.server.call(ANALYZE, data, zipped).status, 400)
        self.assertEqual(self.server.call(ANALYZE, gzip.compress(b" " * 2**21), zipped).status, 413)

    def test_a_large_request_gets_its_refusal(self) -> None:
        for body in b" " * 2**23, iter([b" " * 2**19] * 3):
            self.assertEqual(self.server.call(MODERATIONS, body).status, 413)
        self.assertEqual(self.server.call(CLASSIFY, {"texts": ["a"] * 1001}).status, 400)
        self.assertEqual(
            len(self.server.call(CLASSIFY, {"texts": [""] * 1000}).json["results"]), 1000
        )
        self.assertEqual(self.server.call("/health", None, {"X-Long": "a" * 20000}).status, 431)

    def test_wrong_paths_and_methods_say_so(self) -> None:
        self.assertEqual(self.server.call("/v1/nothing", {}).json["error"]["code"], 404)
        reply = self.server.call(MODERATIONS)
        self.assertEqual((reply.status, reply.headers["Allow"]), (405, "POST"))

    def test_discovery_gives_the_address_that_the_client_used(self) -> None:
        for headers, root in [
            ({"Host": "bronca.test", "X-Forwarded-Proto": "https"}, "https://bronca.test/"),
            ({"Host": 'a"/b'}, self.server.url + "/"),
        ]:
            self.assertEqual(
                self.server.call("/$discovery/rest", None, headers).json["rootUrl"], root
            )

    def test_our_endpoint_gives_every_head(self) -> None:
        posts = [*POSTS, "", "a\0b"]
        results = self.server.call(CLASSIFY, {"texts": posts}).json["results"]
        self.assertEqual(
            self.server.call(CLASSIFY, {"text": posts[0]}).json["results"], results[:1]
        )
        for result, row in zip(results, bronca(posts, *SIX), strict=True):
            self.assertEqual((result["note"], len(result["labels"])), (row["note"], 5))
            for head, answer in [
                ("", result),
                *(("." + k, v) for k, v in result["labels"].items()),
            ]:
                self.assertEqual(str(answer["prediction"]), row["prediction" + head])
                self.assertEqual(answer["probability"], float(row["probability" + head]))

    def test_spans_severity_and_rules_are_the_programs(self) -> None:
        Path("rules").write_text("[identity]\npresirvienta\n")
        posts = ["😡 ¡Ay, qué presirvientas!", *POSTS]
        with Server(*SIX, "--rules", "rules") as server:
            results = server.call(CLASSIFY, {"texts": posts, "spans": True}).json["results"]
            explained = server.call(CLASSIFY, {"texts": posts, "explain": True}).json["results"]
            Path("rules").write_text("[threat]\npresirvienta\n")
            self.assertTrue(server.reload())
            (moderation,) = server.call(MODERATIONS, {"input": posts[0]}).json["results"]
        self.assertTrue(
            moderation["flagged"] and moderation["categories"]["harassment/threatening"]
        )
        marked = {"start": 11, "end": 24, "label": "identity", "text": "presirvientas"}
        self.assertIn(marked, results[0]["spans"])
        Path("rules").write_text("[identity]\npresirvienta\n")
        rows = bronca(posts, *SIX, "--rules", "rules", "--explain")
        for result, full, row in zip(results, explained, rows, strict=True):
            spans = " ".join("{start}-{end}:{label}".format(**span) for span in result["spans"])
            self.assertEqual((spans, result["severity"]), (row["spans"], float(row["severity"])))
            self.assertEqual(full["spans"], result["spans"])
            strongest = full["reasons"][0]
            self.assertIn(strongest.get("word") or strongest["feature"], row["reasons"])

    def test_the_histogram_counts_the_scores_given(self) -> None:
        before = self.server.metrics()
        results = self.server.call(CLASSIFY, {"texts": POSTS}).json["results"]
        self.server.call(CLASSIFY, {})
        added = {name: value - before.get(name, 0) for name, value in self.server.metrics().items()}
        scores = [result["probability"] for result in results]
        for bound in "0.01", "0.5", "0.95", "+Inf":
            count = sum(score <= float(bound) for score in scores)
            self.assertEqual(added[f'score_bucket{{label="aggressive",le="{bound}"}}'], count)
        self.assertAlmostEqual(added['score_sum{label="aggressive"}'], sum(scores), 5)
        flagged = sum(result["labels"]["insult"]["prediction"] for result in results)
        self.assertEqual(added['flagged_total{label="insult"}'], flagged)
        self.assertEqual((added["posts_total"], added["request_seconds_count"]), (len(POSTS), 1))
        for code in 200, 400:
            self.assertEqual(added[f'requests_total{{endpoint="classify",code="{code}"}}'], 1)

    def test_corrections_are_refused_without_a_file(self) -> None:
        reply = self.server.call(SUGGEST, correction("hola", TOXICITY=0))
        self.assertEqual(reply.json["error"]["status"], "FAILED_PRECONDITION")

    def test_corrections_teach_a_model(self) -> None:
        wrong = {"eres un idiota": 0, '@ana "ojo"\ncon el tamal': 1}
        with Server(*SIX, "--corrections", "corrections") as server:
            for text, label in wrong.items():
                self.assertEqual(server.call(SUGGEST, correction(text, TOXICITY=label)).json, {})
            self.assertEqual(server.call(SUGGEST, correction("a", TOXICITY=2)).status, 400)
            self.assertEqual(server.call(SUGGEST, correction("a", SPAM=1)).status, 400)
            Path("corrections").rename("taken")
            Path("corrections").mkdir()
            self.assertEqual(server.call(SUGGEST, correction("secreto", INSULT=1)).status, 500)
            self.assertNotIn("secreto", server.log)
        self.assertEqual(Path("taken").stat().st_mode & 0o777, 0o600)
        train = "normalize taken | umustats | svmtrain --base six.model taught.model"
        subprocess.run(train, shell=True, check=True)
        for model, agrees in ("six.model", False), ("taught.model", True):
            for row, label in zip(
                bronca(list(wrong), "--model", model), wrong.values(), strict=True
            ):
                self.assertEqual(int(row["prediction"]) == label, agrees)

    def test_a_model_of_one_head_judges_no_category(self) -> None:
        with Server("--model", "one.model", "--drop-unsupported") as server:
            scores = server.call(ANALYZE, comment("hola", "INSULT", "TOXICITY")).json
            self.assertEqual(list(scores["attributeScores"]), ["TOXICITY"])
            (result,) = server.call(MODERATIONS, {"input": "hola"}).json["results"]
            judged = [
                name for name, kinds in result["category_applied_input_types"].items() if kinds
            ]
            self.assertEqual(judged, ["harassment"])
            self.assertEqual(server.call("/health").json["labels"], [])
            (result,) = server.call(CLASSIFY, {"text": "hola", "spans": True}).json["results"]
            self.assertEqual(set(result), {"prediction", "probability", "note", "labels"})

    def test_a_model_of_classes_is_served_by_our_endpoint_alone(self) -> None:
        with Server("--model", "classes.model") as server:
            self.assertEqual(server.call(ANALYZE, comment("hola")).status, 400)
            self.assertEqual(server.call(MODERATIONS, {"input": "hola"}).status, 400)
            results = server.call(CLASSIFY, {"texts": POSTS}).json["results"]
        for result, row in zip(results, bronca(POSTS, "--model", "classes.model"), strict=True):
            self.assertEqual(result["prediction"], row["prediction"])
            self.assertEqual(
                result["probabilities"],
                {name: float(row["probability." + name]) for name in ("calm", "rude", "tagged")},
            )
