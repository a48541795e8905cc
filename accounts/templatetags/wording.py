from django import template
from django.template.defaultfilters import stringfilter

from accounts import languages, wording

register = template.Library()
register.simple_tag(languages.translation_notice)
register.filter(wording.say)
register.filter(stringfilter(wording.local_figures))
register.filter(stringfilter(wording.local_decimal))
