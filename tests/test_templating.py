from django.template import Context, Engine, engines
from django.template.base import TextNode

SOURCE = """{% translate "Sign in" %} {% url 'home' %} {% static 'logo.svg' %}
{% for word in words %}{% if word %}{% translate word %}{% translate "<b>" %}{% else %}{% url 'history' %}{% endif %}{% endfor %}
{% url 'home' as link %}{{ link }} {% url 'record' id %} {% translate "It's"|upper %}{% if not words %}{% url 'absent' %}{% endif %}"""


def test_folding_changes_no_output():
    builtins, source = (
        engines["django"].engine.builtins,
        ("django.template.loaders.locmem.Loader", {"a": SOURCE}),
    )
    plain, folded = (
        Engine(builtins=builtins, loaders=[loader]).get_template("a")
        for loader in (source, ("cardioweb.templating.Loader", [source]))
    )
    assert isinstance(folded.nodelist[0], TextNode) and folded.nodelist[0].s.startswith("Sign in / /static/")
    for words in (["<i>", ""], ["other"]):
        values = {"words": words, "id": "0" * 8 + "-0000" * 3 + "-" + "0" * 12}
        assert folded.render(Context(values)) == plain.render(Context(values))
