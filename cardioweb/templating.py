"""Templates with their constant tags worked out once, which is a good part of a page's time.

A site has one language and one address, so a fixed text, link or static file is the same on every page.
"""

from typing import Any

from django.template import Context, Template
from django.template.base import FilterExpression, Node, NodeList, TextNode, Variable
from django.template.defaulttags import IfNode, URLNode
from django.template.loaders import base, cached
from django.templatetags.i18n import TranslateNode
from django.templatetags.static import StaticNode
from django.urls import NoReverseMatch


class Folding(base.Loader):
    def get_template(self, template_name: str, skip: Any = None) -> Template:
        template = super().get_template(template_name, skip)
        context = Context()
        with context.bind_template(template):
            _fold(template.nodelist, context)
        return template


class Loader(cached.Loader, Folding):
    pass


def _fold(nodes: NodeList, context: Context) -> None:
    folded: list[Node] = []
    for node in nodes:
        for inner in _inside(node):
            _fold(inner, context)
        if (text := _constant(node, context)) is None:
            folded.append(node)
        else:
            before = folded.pop().s if folded and isinstance(folded[-1], TextNode) else ""  # type: ignore[attr-defined]
            folded.append(TextNode(before + text))
    nodes[:] = folded


def _inside(node: Node) -> list[NodeList]:
    if isinstance(node, IfNode):
        return [branch for _, branch in node.conditions_nodelists]
    return [getattr(node, name) for name in node.child_nodelists if getattr(node, name, None)]


def _constant(node: Node, context: Context) -> str | None:
    match node:
        case TextNode():
            return node.s
        case TranslateNode(asvar=None, message_context=None) if _is_literal(node.filter_expression):
            return node.render(context)
        case StaticNode(varname=None) if _is_literal(node.path):
            return node.render(context)
        case URLNode(asvar=None, args=[]) if not node.kwargs and _is_literal(node.view_name):
            try:
                return node.render(context)
            except NoReverseMatch:  # in a branch that this site never takes
                return None
    return None


def _is_literal(expression: FilterExpression) -> bool:
    value = expression.var
    return not expression.filters and (not isinstance(value, Variable) or value.literal is not None)
