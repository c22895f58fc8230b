import pytest
from files.hands import SECRET, write

import cingulum


def test_identity_documents_and_pins_make_the_core(quiet, folder):
    assert (quiet.core.identity(), quiet.core.documents(), quiet.core.text()) == ("", {}, "")
    identity = write(folder / "identity.md", "Be brief.\r\nBe kind.".encode("utf-16"))
    write(folder / "core/team.md", f"Ada leads.\nexport PAY_KEY={SECRET}\n")
    write(folder / "core/.#team.md", "A lock")
    quiet.review.pin(quiet.remember("The port is 80").id)
    text = quiet.core.text()
    assert text.startswith("Be brief.\nBe kind.\n\nAda leads.") and text.endswith("The port is 80")
    assert list(quiet.core.documents()) == ["team"] and SECRET not in text
    assert quiet.core.identity() is quiet.core.identity()
    write(identity, "Be long.")
    assert quiet.core.identity() == "Be long."


def test_an_identity_that_cannot_be_read_is_an_error(quiet, folder):
    write(folder / "identity.md", b"%PDF-1.4")
    with pytest.raises(cingulum.InvalidInput, match=r"identity\.md is a binary"):
        quiet.core.text()
