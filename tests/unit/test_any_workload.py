"""Whatever is done to a workload, it loads or is refused in words; and what loads can be kept."""

import copy
import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tsbed import estimate, paths, schedule
from tsbed.errors import TsbedError
from tsbed.plan import make_plan
from tsbed.workload.fields import Model
from tsbed.workload.load import load


def keys_of(model):
    return {*model.model_fields}.union(*map(keys_of, model.__subclasses__()))


def places(node):
    """Every mapping or list in a document, with each of its keys."""
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


SHIPPED = [
    yaml.load(path.read_text(), yaml.BaseLoader) for path in sorted(paths.WORKLOADS.glob("*.yml"))
]
ONE_STEP_EACH = [
    {key: value for key, value in document.items() if key not in {"scales", "score"}}
    | {"steps": [step]}
    for document in SHIPPED
    for step in document["steps"]
]
KEYS = st.sampled_from(sorted(keys_of(Model) | {"scales", "quick"}))
EDGES = "0 -1 1 2 0.5 1e-40 1e99 1e15 2147483647 1us 7h 36500d 100% 1970-01-01 9999-12-31 true ../x"
VALUES = (
    st.sampled_from([*EDGES.split(), "", None, [], {}])
    | st.sampled_from([node[key] for node, key in places(ONE_STEP_EACH)])
    | st.recursive(
        st.text(max_size=3), lambda v: st.lists(v) | st.dictionaries(KEYS, v), max_leaves=3
    )
).map(copy.deepcopy)


@st.composite
def edited(draw):
    document = copy.deepcopy(draw(st.sampled_from(ONE_STEP_EACH + SHIPPED)))
    for _ in range(draw(st.integers(1, 2))):
        node, key = draw(st.sampled_from(list(places(document))))
        edit = draw(st.sampled_from(["replace", "add", "remove"]))
        if edit == "remove":
            del node[key]
        else:
            node[draw(KEYS) if edit == "add" and isinstance(node, dict) else key] = draw(VALUES)
    return document


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("edited") / "plant.yml"


def plan_or_refusal(path):
    try:
        return make_plan({"workload": str(path), "db": "postgresql"})
    except TsbedError as error:
        return str(error)


@settings(max_examples=150)
@given(document=edited())
def test_any_document_is_refused_with_its_line_or_can_be_scheduled_and_kept(path, document):
    path.write_text(json.dumps(document, indent=1))
    plan = plan_or_refusal(path)
    if isinstance(plan, str):
        assert re.match(r".*plant\.yml:\d+: \S", plan)
        return
    assert estimate.needs(plan)["postgresql"].rows > 0
    json.dumps([job.spec for job in next(schedule.turns(plan))], allow_nan=False)

    [loaded] = plan.workloads
    path.write_text(json.dumps(loaded.workload.dump()))
    again = load(str(path))
    assert again.workload.dump() == loaded.workload.dump()
    assert [point.label for point in again.points] == [point.label for point in loaded.points]


def described(path, text):
    path.write_text(
        f"version: 1\ndescription: {text}\ndataset: {{sensors: 1, interval: 1s, span: 1m}}\n"
        "steps: [{name: load, ingest: {batch_size: 1}}]"
    )
    return load(str(path)).workload.description


def test_escapes_give_their_character_or_are_refused(path):
    assert described(path, json.dumps("\N{FACTORY}")) == "\N{FACTORY}"
    for text in (r'"a\0"', r'"\U00110000"', r'"\UFFFFFFFF"'):
        with pytest.raises(TsbedError, match=r"plant\.yml:2: .*single quotes"):
            described(path, text)


def with_step(path, step, more=""):
    dataset = "{sensors: 2, interval: 1s, span: 1h}"
    path.write_text(f"version: 1\ndataset: {dataset}\nsteps: [{{name: Load, {step}}}]\n{more}")
    return load(str(path)).workload


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("ingest: {batch_size: 1, rate: 1e-9}", "'rate' in step 'Load': at this rate"),
        ("query: {type: latest, rate: 1e-9}", "'rate' in step 'Load': at this rate"),
        ("ingest: {batch_size: 1, rate: 1e99G}", "'1e99G' is out of range"),
        ("ingest: {batch_size: 1, warmup: 5m}", "Lower it. There, 5m is five million"),
        ("ingest: {batch_size: 1, warmup: 9000}", "Lower it.$"),
        ("ingest: {timestamps: 1, late: {lag: 1m}}", "'late' in step 'Load' lacks 'share'"),
        ("query: {same_as: {type: latest}}", "a query needs a `type`"),
        ("query: {mix: raw}", "'mix' in step 'Load': expected a list"),
    ],
)
def test_a_refusal_names_the_key(path, step, message):
    with pytest.raises(TsbedError, match=rf"plant\.yml:3: .*{message}"):
        with_step(path, step)


def test_a_score_takes_names_as_the_command_line_does(path):
    step = "ingest: {batch_size: 1}"
    score = with_step(path, step, "score: {steps: LOAD, difficulty: {Postgres: 2}}").score
    assert (score.steps, score.difficulty) == (["Load"], {"postgresql": 2})
    with pytest.raises(TsbedError, match=r"plant\.yml:4: .*Unknown database 'postgers'"):
        with_step(path, step, "score: {difficulty: {postgers: 2}}")
