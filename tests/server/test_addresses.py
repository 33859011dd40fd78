def test_an_unknown_address_of_the_api_fails_like_any_other(api):
    assert api.get("nowhere/", expect=404).keys() == api.get("projects/999/", expect=404).keys()
    assert api.client.get("/nowhere")["Content-Type"].startswith("text/html")


def test_a_missing_slash_is_added(api):
    assert api.client.get("/api/v1/projects").url == "/api/v1/projects/"
