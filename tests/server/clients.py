"""Google's and OpenAI's own clients, given only the address, on the ready models."""

import contextlib
import json
import tempfile
import unittest
from pathlib import Path
from typing import Any

import openai
from googleapiclient import discovery, errors
from harness import Server, bronca, comment, correction, sample_posts

KEY = "a-key-for-tests"
POSTS = [
    *sample_posts()[:24],
    'dijo "pendejo"\ty se fue\n\\ 😡',
    "<b>idiota</b> &amp; más",
    "hi all",
]
ATTRIBUTES = {
    "TOXICITY": "",
    "INSULT": ".insult",
    "THREAT": ".threat",
    "IDENTITY_ATTACK": ".identity",
    "PROFANITY": ".profanity",
    "INSULT_EXPERIMENTAL": ".insult",
}
CATEGORIES = {"harassment": "", "harassment/threatening": ".threat", "hate": ".identity"}


class Clients(unittest.TestCase):
    server: Server
    rows: list[dict[str, str]]
    corrections: Path

    @classmethod
    def setUpClass(cls) -> None:
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "keys").write_text(KEY)
        cls.corrections = folder / "corrections"
        files = ["--key-file", str(folder / "keys"), "--corrections", str(cls.corrections)]
        cls.server = stack.enter_context(Server(*files, "--max-wait", "60000"))
        cls.rows = bronca(POSTS)

    def google(self, key: str = KEY) -> Any:  # noqa: ANN401 (the client is made at run time)
        client = discovery.build(
            "commentanalyzer",
            "v1alpha1",
            developerKey=key,
            discoveryServiceUrl=self.server.url + "/$discovery/rest?version=v1alpha1",
            static_discovery=False,
        )
        self.addCleanup(client.close)
        self.assertTrue(client.comments().analyze(body={}).uri.startswith(self.server.url + "/"))
        return client.comments()

    def openai(self, key: str = KEY) -> Any:  # noqa: ANN401
        client = openai.OpenAI(base_url=self.server.url + "/v1", api_key=key, max_retries=0)
        self.addCleanup(client.close)
        return client.moderations

    def test_google_gets_the_programs_scores(self) -> None:
        comments = self.google()
        for post, row in zip(POSTS, self.rows, strict=True):
            body = comment(post, *ATTRIBUTES, languages=["en"], clientToken=post, doNotStore=True)
            reply = comments.analyze(body=body).execute()
            self.assertEqual(reply["clientToken"], post)
            self.assertEqual(
                {name: score["summaryScore"] for name, score in reply["attributeScores"].items()},
                {
                    name: {"value": float(row["probability" + head]), "type": "PROBABILITY"}
                    for name, head in ATTRIBUTES.items()
                },
            )

    def test_google_is_told_which_attribute_to_drop(self) -> None:
        with self.assertRaises(errors.HttpError) as caught:
            self.google().analyze(body=comment("hola", "TOXICITY", "SEXUALLY_EXPLICIT")).execute()
        (detail,) = caught.exception.error_details
        self.assertEqual(caught.exception.status_code, 400)
        self.assertEqual(detail["errorType"], "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE")
        attribute = detail["languageNotSupportedByAttributeError"]["attribute"]
        self.assertEqual(attribute, "SEXUALLY_EXPLICIT")

    def test_google_suggests_a_score(self) -> None:
        body = correction("qué buen perro", TOXICITY=0) | {"clientToken": "t"}
        self.assertEqual(self.google().suggestscore(body=body).execute(), {"clientToken": "t"})
        saved = json.loads(self.corrections.read_text())
        self.assertEqual((saved["text"], saved["label"]), ("qué buen perro", 0))

    def test_openai_gets_the_programs_scores(self) -> None:
        reply = self.openai().create(input=POSTS, model="omni-moderation-latest")
        openai.types.ModerationCreateResponse.model_validate(reply.to_dict(), strict=True)
        self.assertEqual({result.flagged for result in reply.results}, {False, True})
        for result, row in zip(reply.to_dict()["results"], self.rows, strict=True):
            self.assertEqual(result["flagged"], row["prediction"] == "1")
            self.assertEqual(len(result["categories"]), 13)
            for name, flagged in result["categories"].items():
                head = CATEGORIES.get(name)
                self.assertEqual(
                    (
                        flagged,
                        result["category_scores"][name],
                        result["category_applied_input_types"][name],
                    ),
                    (False, 0, [])
                    if head is None
                    else (
                        row["prediction" + head] == "1",
                        float(row["probability" + head]),
                        ["text"],
                    ),
                )

    def test_openai_sends_a_string_or_parts(self) -> None:
        moderations = self.openai()
        parts = [{"type": "text", "text": post} for post in POSTS[:2]]
        whole = moderations.create(input="\n".join(POSTS[:2]))
        self.assertEqual(moderations.create(input=parts).results, whole.results)
        with self.assertRaises(openai.BadRequestError) as caught:
            moderations.create(
                input=[*parts, {"type": "image_url", "image_url": {"url": "data:,"}}]
            )
        self.assertEqual(caught.exception.param, "input")

    def test_both_understand_a_wrong_key(self) -> None:
        with self.assertRaises(errors.HttpError) as caught:
            self.google("wrong").analyze(body=comment("hola")).execute()
        self.assertEqual(caught.exception.status_code, 401)
        with self.assertRaises(openai.AuthenticationError):
            self.openai("wrong").create(input="hola")
