import inspect
from datetime import datetime
from pkgutil import resolve_name

import pytest

import cingulum
from cingulum.api import wire
from cingulum.api.calls import CALLS, LOCAL_ONLY, SUBJECTS
from cingulum.api.codec import check_nesting, shape
from cingulum.brain import Brain

PLAIN_VALUES = ("path", "settings", "clock")


def public_calls(thing, prefix=""):
    for name in (each for each in dir(thing) if not each.startswith("_")):
        member = inspect.getattr_static(type(thing), name, None)
        if prefix or inspect.isfunction(member) or name == "scope":
            yield from [prefix + name] if member else []
        elif name not in PLAIN_VALUES:
            assert type(getattr(thing, name)) is resolve_name(SUBJECTS[name])
            yield from public_calls(getattr(thing, name), f"{name}.")


def test_every_public_call_is_served_or_says_why_not(brain):
    assert isinstance(brain, Brain) and not CALLS.keys() & LOCAL_ONLY.keys()
    assert {*public_calls(brain)} == {name for name in CALLS if not CALLS[name].function} | LOCAL_ONLY.keys()


def test_no_call_takes_a_path_or_a_callback():
    for name, call in CALLS.items():
        for each in shape(name).signature.parameters.values():
            if any(word in str(each.annotation) for word in ("Path", "Callable")):
                assert each.name in (call.upload, call.download, *call.local), name


def test_arguments_survive_the_journey():
    def sent(name, *arguments, **options):
        return shape(name).read_arguments(shape(name).write_arguments(shape(name).named(*arguments, **options)))

    noon = datetime(2027, 1, 1, 12)
    assert sent("erase", "a", "b") == {"ids": ["a", "b"]}
    assert sent("edit", "m1", title="Half \ud83d") == {"id": "m1", "title": "Half \ufffd"}
    assert sent("goals.add", "Ship", due=noon) == {"title": "Ship", "due": noon.astimezone(), "origin": "agent"}
    assert sent("goals.change", "g1", due="Friday")["due"] == "Friday"
    assert sent("record", "s", iter([cingulum.Turn("user", "Hi")]))["turns"][0].text == "Hi"
    with pytest.raises(cingulum.InvalidInput, match="limit"):
        sent("recall", "tea", "3")


def test_brackets_in_text_are_not_nesting():
    check_nesting(b'{"a": "\\\\", "b": "\\"%s", "c": %s}' % (b"[" * 200, b"[" * 99 + b"]" * 99))
    with pytest.raises(cingulum.InvalidInput):
        check_nesting(b'{"a": "\\\\", "c": %s}' % (b"[" * 100 + b"]" * 100))


def test_every_error_comes_back_as_itself():
    for kind in (each for each in vars(cingulum.errors).values() if inspect.isclass(each)):
        back = wire.read_error(wire.write_error(kind("why")))
        assert (type(back), str(back)) == (kind, "why")
        assert (wire.status_of(back) == 500) == (kind is cingulum.Error)
    assert wire.read_error(b"<html>Bad gateway") is None
