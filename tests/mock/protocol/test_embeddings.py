"""Embeddings: the wire formats, and that nearness follows spelling."""

import base64
import math
import struct

import pytest
from mock.protocol.wire import send

PASSAGES = [
    "Bicycles are parked in the basement, behind the lifts.",
    "The printer on the second floor needs a badge.",
    "Expenses are reimbursed within thirty days of the receipt.",
    "What is it that you do when there is a fire? You leave by the stairs.",
    "自行车请停放在地下室。",
    "二楼的打印机需要刷卡。",
    "差旅费在提交发票后三十天内报销。",
]


def post(mock, **request):
    return send(mock.base_url, {"model": "any", **request}, "/v1/embeddings")


@pytest.mark.parametrize("dimensions", [128, 1536])
@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("Where do I park my bicycle?", 0),
        ("What is it that I do for PRINTING?", 1),
        ("reimbursement", 2),
        ("我的自行车停哪里？", 4),
        ("怎么打印", 5),
        ("报销要多久", 6),
    ],
)
def test_the_nearest_passage_shares_the_querys_words(mock_llm, query, best, dimensions):
    create = mock_llm.client().embeddings.create
    asked, *passages = create(model="any", input=[query, *PASSAGES], dimensions=dimensions).data
    scores = [sum(map(float.__mul__, asked.embedding, p.embedding)) for p in passages]
    assert scores.index(max(scores)) == best


@pytest.mark.parametrize("text", ["deep lake", "湖", "?!", " "])
@pytest.mark.parametrize("dimensions", [None, 1, 64])
def test_floats_and_base64_hold_the_same_unit_vector(mock_llm, text, dimensions):
    floats, packed = (
        post(mock_llm, input=text, dimensions=dimensions, encoding_format=kind).json["data"][0]
        for kind in (None, "base64")
    )
    unpacked = struct.unpack(f"<{dimensions or 1536}f", base64.b64decode(packed["embedding"]))
    assert floats["embedding"] == list(unpacked)
    assert math.hypot(*unpacked) == pytest.approx(1)


def test_a_vector_does_not_depend_on_its_batch(mock_llm):
    batch = post(mock_llm, input=["deep lake", "湖"]).json
    assert batch["data"][1] == {**post(mock_llm, input="湖").json["data"][0], "index": 1}
    assert batch["usage"] == {"prompt_tokens": 3, "total_tokens": 3}


@pytest.mark.parametrize(
    ("request_", "fragment"),
    [
        ({}, "Missing required parameter: 'input'"),
        ({"input": ""}, "empty string"),
        ({"input": []}, "empty array"),
        ({"input": [[1, 2]]}, "expected a string"),
        ({"input": ["a"] * 2049}, "array too long"),
        ({"input": "湖" * 8193}, "maximum context length is 8192"),
        ({"input": ["湖" * 8000] * 38}, "max 300000 tokens"),
        ({"input": "a", "dimensions": 0}, "below minimum"),
        ({"input": "a", "dimensions": 10**9}, "above maximum"),
        ({"input": "a", "encoding_format": "hex"}, "'float', 'base64'"),
    ],
)
def test_refused(mock_llm, request_, fragment):
    answer = post(mock_llm, **request_)
    assert answer.status == 400
    assert fragment in answer.error["message"]
