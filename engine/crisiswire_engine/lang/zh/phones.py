"""Words beside a number that tell whether it is dialled or counted. Each is a pattern."""

DIALLED_AFTER = """[电電][话話] 手[机機] 座[机機] [热熱专專][线線] [联聯][系繫络絡] [号號][码碼] [拨撥]打? 致[电電]
[请請快]打 微信 先生 女士"""
DIALLED_BEFORE = r"\w{0,2}(?:先生|女士|小姐|[师師]傅|老[师師]|[经經]理|主任|[书書][记記]|[队隊村][长長]) 微信"
COUNTED_AFTER = "[约約达達共计計近逾] 超[过過] [转轉]移 [损損]失 [编編单單账賬卡群][号號] 群"
COUNTED_BEFORE = "[余餘多]?(?:[名户戶元万萬亿億吨噸亩畝件份箱次米头頭间間]|人(?![员員在])|[公平立][里顷斤方]|毫米)"
DIGITS = dict(zip("〇零一幺二三四五六七八九壹贰叁肆伍陆柒捌玖", "001123456789123456789", strict=True))
