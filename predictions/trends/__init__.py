"""The page of charts, which joins the facts' and the diary's."""
