"""How casualties and calls for help are worded in Chinese. Text is folded, so punctuation is mostly ASCII."""

import re

from crisiswire_engine.briefing.call_cues import Call
from crisiswire_engine.briefing.cues import Plain
from crisiswire_engine.briefing.toll_cues import Toll
from crisiswire_engine.briefing.vocabularies.vocabulary import Vocabulary, any_of

NUMERALS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0}
SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "w": 10**4, "亿": 10**8}

DENIAL = "辟谣 谣言 造谣 谣传 不实 不属实 有误 假消息 假新闻 假的 虚假 否认 系误传 骗子 诈骗 不是真的 没有的事 并无此事"

TOLLS: dict[int, str] = {
    Plain.WORD: """伤亡 死伤 死亡失踪 死亡或失踪 遇难或失联 不信谣 不传谣 不造谣 死亡率 一起 一直 一定 万一 千万别
        十分 不少""",
    Plain.SMALL: "年 的 和 及 与 并 另 另有 还有 发生 截至 截止",
    Plain.COMMA: ", 、 ( ) “ ” 但",
    Plain.STOP: "。 ! ; # 【 】 | …",
    Toll.DEAD: "死 亡 身亡 丧生 罹难 去世 遇难者 死者 遇害",
    Toll.INJURED: "伤 伤者 伤员",
    Toll.MISSING: "失联 失踪 下落不明 失去联系",
    Toll.TRAPPED: "被困 受困 被埋 被压",
    Toll.KILLED: "死亡 遇难",
    Toll.WOUNDED: "受伤",
    Toll.MOVED: "转移 疏散 撤离 转移安置 转移避险 避险转移",
    Toll.DEAD_COUNT: "死亡人数 遇难人数 遇难者人数 罹难人数 死亡总人数",
    Toll.INJURED_COUNT: "受伤人数 伤者人数",
    Toll.MISSING_COUNT: "失联人数 失踪人数",
    Toll.TRAPPED_COUNT: "被困人数",
    Toll.EVACUATED_COUNT: "转移人数 疏散人数 撤离人数",
    Toll.CLAIMS: "夺走 夺去",
    Toll.LIVES: "条生命 条人命 人的生命 人生命",
    # 几 and 数 make a number vague, and so unreadable.
    Toll.NUMERAL: " ".join([*NUMERALS, *(scale for scale in SCALES if not scale.isascii())]) + " 几 数 余万 多万",
    Toll.AT_LEAST: "至少 最少 不少于 起码",
    Toll.MORE_THAN: "超 超过 逾 上",
    Toll.OR_MORE: "余 多 以上 +",
    Toll.ABOUT: "约 大约 近 将近 接近 左右 大概 约有",
    Toll.UP_TO: "多达 最多",
    Toll.FEARED: "恐 疑似 或已 恐已",
    Toll.PEOPLE: "人 名 位 人员 群众 居民 村民 民众 乘客 工人 矿工 个人 同胞 市民 人次 受灾群众",
    Toll.GROUP: """儿童 孩子 小孩 婴儿 学生 老师 教师 老人 妇女 女子 男子 女孩 男孩 少年 消防员 民警 警察 战士 官兵
        游客 队员 干部 志愿者 司机 遗体 患者 病人 孕妇""",
    Toll.UNIT: "户 家 头 只 辆 间 栋 天 小时 分钟 岁 月 日 时 分 点 米 公里 级 次 楼 层 号 % 元 周年",
    Toll.LABEL: "第 ¥ 每 这 那 任何",
    Toll.LINK: """已 已经 仍 仍然 尚 有 为 是 达 达到 了 被 确认 证实 不幸 因灾 当场 目前 紧急 安全 不同程度 造成
        导致 致 处于 经抢救无效 抢救无效""",
    Toll.TOTAL: "共 共计 累计 总计 总共 一共",
    Toll.RISES: "上升 升 增 增加 攀升 上涨 增长",
    Toll.LOWERS: "降 下降 减 减少",
    Toll.PASSES: "突破",
    Toll.TO: "至 到",
    Toll.FROM: "从 由",
    Toll.IN: "在",
    Toll.COLON: ":",
    Toll.DASH: "- — ~",
    Toll.PART: "新增 又 再 又有 又发现 新发现 一家 仅",
    Toll.INCLUDING: "其中 包括 含",
    Toll.QUESTION: "? 吗",
    Toll.DOUBT: "是否 是不是 真的假的 求证",
    Toll.DENIAL: DENIAL + " 网传",
    Toll.NOT: "没有 并非 不是 而非 未 无 没",
    Toll.SUPPOSED: "如果 假如 要是 可能 预计 或将 将 计划 需 需要 演练 演习 模拟 电影 每年",
    Toll.PAST: "去年 前年 当年 那年 年前 历史上 曾 曾经 那场 那次 起事故 起重大 起较大 起安全",
    Toll.REVISED: "更正 修正 订正 下调 下修 核减 重复统计 重复计算",
    Toll.OFFICIAL: "官方 通报 指挥部 发布会 警方 政府 应急管理",
    Toll.FREED: "获救 救出 解救 营救 脱险 找到 救下",
    Toll.APPEAL: "求救 求助 救命 联系电话 联系人 联系方式 急需 🆘 帮转 已核实",
    Toll.COMMON: """此次 本次 这次 这场 最新 突发 快讯 特大 重大 严重 强烈 持续 事故 灾害 全省 全市 全县 城市 超市
        山区 灾区 地区 遭遇 遭受 侵袭 罕见 防御 面对 我市 该县 小区 景区""",
}

HAZARDS = (
    "地震 余震 强震 海啸",
    "暴雨 洪水 洪灾 山洪 洪涝 降雨 台风 龙卷风 泥石流 滑坡",
    "爆炸 爆燃 火灾 大火 山火 起火",
    "坍塌 垮塌 倒塌",
    "车祸 相撞 脱轨 坠机 坠毁 侧翻",
    "枪击",
    "空袭 战争",
    "疫情 新冠 肺炎",
)

CALLS: dict[int, str] = {
    Plain.WORD: """缺口 缺点 缺席 要求 需求量 积水 洪水 雨水 河水 水位 水库 进水 涉水 排水 大水 救援现场 心血 热血
        不信谣 不传谣 必需 必需品 sos紧急联络 sos紧急联系人 sos功能""",
    Plain.COMMA: ", : ( ) 【 】",
    Plain.STOP: "。 ! ? ; #",
    Call.RESCUE: "救援 营救 救援队 救援人员 转移 撤离 船 船只 冲锋舟 皮划艇 橡皮艇 救生艇 皮艇 直升机 救助",
    Call.GEAR: "救生衣 救生圈 沙袋 编织袋 水泵 抽水泵 抽水机 抽水设备 发电机 挖掘机 铲车 绳索",
    Call.MEDICINE: "药 药品 药物 医药 胰岛素 氧气 透析 医生 医护 医疗 救护车 就医 送医 退烧药 急救",
    Call.BLOOD: "血 型血 血液 献血 输血 血小板 血浆 血源 血库 用血",
    Call.WATER: "水 饮用水 矿泉水 纯净水 食物 食品 吃的 喝的 粮食 蔬菜 奶粉 方便面 泡面 面包 干粮 吃喝",
    Call.SHELTER: "帐篷 住处 住所 住宿 安置点 避难所 被子 被褥 棉被 毛毯 折叠床 住的地方",
    Call.SUPPLIES: "物资",
    Call.HELP: "帮助 支援 援助",
    Call.NEEDS: "需要 需 谁能提供 谁可以提供 求 请求 跪求 缺 缺少 缺乏 等待 需求",
    Call.NEEDS_NOW: "急需 亟需 急须 急求 亟待 紧急需要",
    Call.NEEDED: "紧缺 急缺 短缺 告急 不足 不够 耗尽 用完",
    Call.THIRST: "没水 无水 没有水 没食物 没有食物 无食物 没吃的 没有吃的 断水 断粮 没吃没喝 没吃饭 未进食",
    Call.PERIL: "被困 受困 困在 围困 被埋 被压 压在 埋在 出不来 出不去 无法撤离",
    Call.CRY: """救命 求救 救救 求助 sos 🆘 快来救 救一下 求援 没有获救 没获救 未获救 没有被救 没被救 没人救 无人救
        没有人救 求救援 帮帮""",
    Call.SELF: "我 我们 我家 家人 家里 朋友 本人",
    Call.FRAIL: "老人 孩子 小孩 婴儿 儿童 孕妇 产妇 病人 患者 残疾 瘫痪 受伤 发烧 宝宝 奶奶 爷爷",
    Call.DANGER: "紧急 危急 危险 十万火急 上涨 房顶 屋顶 楼顶 废墟 昏迷 流血 快不行 撑不住 被淹 淹没 水深 胸口 失联",
    Call.ADDRESS: "地址 位置 地点 坐标 小区 社区 号楼 单元 街道 交叉口 医院 学校 小学 中学 村 镇 路 街 村里 村庄",
    Call.PLEA: "转发 扩散 帮转 帮扩 求转发 求扩散 求求 拜托 谢谢 已核实 帮忙转发 帮忙扩散",
    Call.AGAIN: "再次 又 仍 仍然 依然 还是",
    Call.IF: """如果 如有 如需 如遇 若 有需要 有需求 需要的 不需要 不再需要 无需 不缺 不用 暂不 是否 万一 一旦
        没有人员 无人员 谁需要""",
    Call.OFFER: "免费 提供 无偿 捐赠了 驰援 运往 送达 送往",
    Call.GIVES: "领取 物资提供 可提供 可以提供 免费提供 可接收 可容纳",
    Call.DONE: "获救 救出 得救 脱险 已解决 解救 已安全 已转移 已撤离 已被救 成功转移 安全转移 送至 救下",
    Call.NEWS: "记者 据悉 获悉 报道 通报 发布会 指战员 官兵 接警 截至 的微博视频 致敬 遇难 指南 科普 攻略",
    Call.MONEY: "捐款 善款 募捐 筹款 万元 基金会",
    Call.PRAYER: "祈祷 祈福 保佑 加油 平安 感动",
    Call.ANIMAL: "宠物 猫 狗 猫咪 狗狗 动物 流浪狗",
    Call.DENIAL: DENIAL,
}

CHATTER = "转发 扩散 帮转 帮扩 求求 拜托 紧急 大家 帮忙 谢谢 最新 突发 快讯 网页 链接 sos"

PLACE_ENDINGS = tuple("省市州县区镇乡村")
_LABELLED_PLACE = re.compile(
    r"""(?: (?:地址|位置|地点|坐标) (?: [】」][^\w【]{0,3} | [^\w,。]{0,2}: ) | 坐标 ) \ ?【?
    (\w[^,。!;#【】「(@]{1,50}?) (?=[,。!;#【】「(@]|详细|联系|电话|求助|情况|发布|时间|\ \ |$)""",
    re.VERBOSE,
)


def places(cleaned: str, folded: str) -> list[tuple[int, int]]:
    from crisiswire_engine.tasa.places import find_places

    if labelled := _LABELLED_PLACE.search(folded):
        return [labelled.span(1)]
    spans = [(start, end + folded.startswith(PLACE_ENDINGS, end)) for start, end in find_places(folded)]
    return sorted(spans, key=lambda span: span[0] - span[1])


CHINESE = Vocabulary(
    numerals=NUMERALS,
    scales=SCALES,
    number_fillers="余 多",
    short_scales=True,
    tolls=TOLLS,
    hazards=HAZARDS,
    place_endings=PLACE_ENDINGS,
    calls=CALLS,
    denial=any_of(DENIAL, whole_words=False),
    chatter=CHATTER,
    places=places,
)
