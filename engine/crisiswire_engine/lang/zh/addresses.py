"""The parts of a Chinese address. For folded text."""

NUMBERED_DOOR = "[一二三四五六七八九十]+(?=号|栋|幢|单元|楼|室|组|队)"
NOT_A_DOOR = "[0-9]+(?:国道|省道|号线|米|公里)"
UNITS = "省市区县镇乡村的号"
"""One spelling of an address has them and another does not."""
