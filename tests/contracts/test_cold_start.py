"""Forked runs share their imports and their hash seed. These runs share neither."""


def test_a_new_interpreter_sends_the_edit_alone(site):
    site.establish()
    site.starts_cold = True
    assert site.put("buoys", body="Little about buoys.").publish() == site.paths("buoys")
