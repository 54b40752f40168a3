"""Words beside a number that tell whether it is dialled or counted. Each is a pattern for lower-case text."""

DIALLED_AFTER = r"""call(?:ing|s)? dial ring text sms contacts? reach phones? telephone tel ph mob mobile cell fax
whats\ ?app viber signal [a-z]*lines? toll.?free numbers?(?!\ of) num"""
DIALLED_BEFORE = r"\((?:mr|mrs|ms|dr|whats\ ?app|mobile|cell|home)\b"
COUNTED_AFTER = r"""of about around over under than nearly almost some least total population rs\.? usd inr php
id ref order case account acct a/c ticket"""
COUNTED_BEFORE = r"""people persons residents families households homes houses customers children refugees victims
dead deaths killed injured missing trapped evacuated evacuees displaced affected homeless rescued meals
acres hectares gallons litres liters tons tonnes cusecs km kms miles feet ft mm cm metres meters hrs hours
dollars rupees pesos euros pounds usd inr"""
