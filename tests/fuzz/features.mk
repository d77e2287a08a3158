# Texts go through the analyser, which maps the table of forms.
fuzz-seeds-features: models/forms.table
