from django import template
from django.template.defaultfilters import stringfilter

from accounts import wording

register = template.Library()
register.filter(wording.say)
register.filter(stringfilter(wording.local_figures))
