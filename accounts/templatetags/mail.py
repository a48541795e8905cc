from django import template

from accounts.emails import mail_is_printed

register = template.Library()
register.simple_tag(mail_is_printed)
