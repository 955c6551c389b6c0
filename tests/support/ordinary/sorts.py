"""Simulated sorts, with names in several languages."""

from dataclasses import dataclass

# Cards; labels; people; and the headings for participant, card, pile, round, age, sex, a total.
LANGUAGES = {
    "English": (
        "apple pear plum lemon bread rice milk cheese salt honey tea onion Login Products Email "
        "Contact_us Price_list red_wine Users Opening_hours Help Groups Address olive_oil",
        "sweet sour daily rare cheap fresh Other for_guests breakfast stored odd_ones mine",
        "Ada Bea Cem Dov Eli Fay Gus Hal Ivy Jon Kim Lou Max Ned",
        "Participant Card Category Condition Age Gender Total",
    ),
    "German": (
        "Käse Brot Äpfel Möhre Wurst Milch Öl Grieß Nüsse Honig Tee Zwiebel Senf süßer_Wein Reis",
        "süß sauer täglich selten günstig frisch Sonstiges für_Gäste Frühstück Vorrat Rest",
        "Jörg Anke Uwe Käthe Lutz Maja Nils Olaf Pia Rolf Sven Tina",
        "Teilnehmer Karte Gruppe Durchgang Alter Geschlecht Anzahl",
    ),
    "Finnish": (
        "omena päärynä leipä riisi maito juusto suola hunaja tee sipuli voi kala liha peruna",
        "makea hapan arki harvoin halpa tuore muut vieraille aamiainen varasto",
        "Aino Eero Ilmari Kaisa Lauri Minna Niilo Outi Pekka Riikka",
        "vastaaja kortti pino kierros ikä sukupuoli yhteensä",
    ),
    "Russian": (
        "яблоко груша слива лимон хлеб рис молоко сыр соль мёд чай лук масло красное_вино",
        "сладкое кислое каждый_день редко дёшево свежее прочее для_гостей завтрак запас",
        "Анна Борис Вера Глеб Дина Егор Зоя Иван Кира Лев",
        "участник карточка группа этап возраст пол итого",
    ),
    "Chinese": (
        "苹果 梨子 李子 柠檬 面包 米饭 牛奶 奶酪 食盐 蜂蜜 绿茶 洋葱 黄油 红酒",
        "甜的 酸的 日常 少见 便宜 新鲜 其他 待客 早餐 储备",
        "王伟 李娜 张敏 刘洋 陈静 杨军 赵磊 黄丽 周强 吴艳",
        "被试 卡片 类别 轮次 年龄 性别 合计",
    ),
}
# How many cards, and how many people. Large tables are judged by samples, and read another way.
USUAL = [6, 8, 10, 12, 16, 24, 40, 70], [3, 4, 6, 9, 14, 25, 45]
LARGE = [12, 90, 180, 400], [5, 80, 160, 350]
HEADINGS = ("participant", "card", "pile", "round", "age", "sex", "total")


@dataclass
class Sorts:
    cards: list[str]
    people: list[str]
    labels: list[list[str]]  # by participant, then by card; "" for unrecorded
    headings: dict[str, str]
    style: str
    language: str

    def piles(self, person):
        found = {}
        for card, label in zip(self.cards, self.labels[person], strict=True):
            if label:
                found.setdefault(label, []).append(card)
        return found


def make_sorts(chance, sizes=USUAL):
    language = chance.choice(["English"] * 3 + list(LANGUAGES))
    things, words, names, headings = (
        [word.replace("_", " ") for word in text.split()] for text in LANGUAGES[language]
    )
    n, m = map(chance.choice, sizes)
    cards = _names(chance, things, n, ["{}", "card{}", "IMG_{:03}.jpg", "code", *["word"] * 7])
    people = _names(
        chance, names, m, ["P{}", "P{:02}", "S{}", "Judge {}", "{}", "code", "word", "word"]
    )
    style = chance.choice(["in order", "in order", "numbers", "G", "letters", "open", "closed"])
    groups = chance.randint(2, min(8, n // 2))
    truth = [card % groups for card in range(n)]
    truth = chance.choice([sorted(truth), chance.sample(truth, n)])
    noise, gaps = chance.uniform(0.1, 0.45), chance.choice([0, 0, 0, 0.03, 0.1])
    labels = []
    while len(labels) < m:
        most = groups if style == "closed" else max(2, groups + chance.randint(-1, 2))
        piles = [chance.randrange(most) if chance.random() < noise else g % most for g in truth]
        piles = [None if chance.random() < gaps else pile for pile in piles]
        used = [pile for pile in dict.fromkeys(piles) if pile is not None]
        if 1 < len(used) < n - piles.count(None):
            named = dict(zip(used, _labels(chance, style, used, words), strict=True))
            labels.append([named.get(pile, "") for pile in piles])
    if not all(map(any, zip(*labels, strict=True))):  # lists cannot show a card that nobody has
        return make_sorts(chance, sizes)
    return Sorts(cards, people, labels, dict(zip(HEADINGS, headings, strict=True)), style, language)


def _names(chance, words, count, styles):
    style = chance.choice(styles)
    if style == "code":
        return [str(code) for code in chance.sample(range(100, 1000), count)]
    if style != "word":
        return [style.format(number) for number in range(1, count + 1)]
    pairs = [f"{a} {b}" for a in words for b in words if a != b]
    if count > len(pairs):
        pairs = [f"{a} {b}" for a in pairs for b in words]
    return chance.sample(words if count <= len(words) else pairs, count)


def _labels(chance, style, used, words):
    numbers = list(range(1, len(used) + 1))
    if style == "closed":
        return [words[pile] for pile in used]
    if style == "open":
        pairs = [f"{a} {b}" for a in words for b in words]
        return chance.sample(chance.choice([words, pairs, pairs]), len(used))
    if style == "numbers" or (style != "in order" and chance.random() < 0.5):
        chance.shuffle(numbers)
    if style == "letters":
        return [chr(ord("A") + number - 1) for number in numbers]
    return [f"G{number}" if style == "G" else str(number) for number in numbers]
