"""One small invented study, written out as different people would type it.

These files are smaller and tidier than the generator's, so their cells give less away.
"""

# ruff: noqa: E501
import pytest

from engine.formats.choices import Ambiguous, ImportOptions
from engine.formats.importing import read_table
from engine.model.errors import PilewiseError
from tests.support.tables import partitions, read

DECK = ["cat", "dog", "cow", "pig", "owl", "hen", "bee"]
SORTS = [
    "cat dog|cow pig hen|owl bee",
    "cat dog cow pig|owl hen|bee",
    "cat owl|dog cow pig|hen bee",
]
WANTED = [{frozenset(pile.split()) for pile in sort.split("|")} for sort in SORTS]
BY_CARD = "cat,1,1,1\ndog,1,1,2\ncow,2,1,2\npig,2,1,2\nowl,3,2,1\nhen,2,2,3\nbee,3,3,3\n"
CARDS, PERSONS = ",".join(DECK), ["1,1,2,2,3,2,3", "1,1,1,1,2,2,3", "1,2,2,2,1,3,3"]
LABELS = [["pets", "farm", "wild"], ["legs", "birds", "bugs"], ["hunt", "tame", "small"]]
PILES = [
    (who, n + 1, label, pile.split())
    for who, sort, labels in zip(["Mia", "Tom", "Ute"], SORTS, LABELS, strict=True)
    for n, (label, pile) in enumerate(zip(labels, sort.split("|"), strict=True))
]


def beside(form, *values):
    """The grid's rows, each in this form with its own value."""
    rows = zip(BY_CARD.splitlines(), values or range(1, 8), strict=True)
    return "".join(form.format(row=row, x=value) + "\n" for row, value in rows)


def persons(*starts, end=""):
    return "".join(f"{a}{b}{end}\n" for a, b in zip(starts, PERSONS, strict=True))


def each_pile(form, mark=",", above=""):
    return "".join(
        (above.format(who=who, p="MTU".index(who[0]) + 1) if n == 1 else "")
        + form.format(
            who=who,
            n=n,
            label=label,
            cards=mark.join(cards),
            size=len(cards),
            ones=",".join(str(int(card in cards)) for card in DECK),
        )
        + "\n"
        for who, n, label, cards in PILES
    )


def each_card(form, above=""):
    return "".join(
        (above.format(who=who) if (n, place) == (1, 1) else "")
        + form.format(
            who=who,
            n=n,
            label=label,
            card=card,
            no=DECK.index(card) + 1,
            place=place,
            ones=",".join("x" if k == n else "" for k in (1, 2, 3)),
        )
        + "\n"
        for who, n, label, cards in PILES
        for place, card in enumerate(cards, 1)
    )


KINDS = "pet pet farm farm wild farm wild".split()  # noqa: SIM905
RIGHT = {
    "names on both sides": "Animal,Mia,Tom,Ute\n" + BY_CARD,
    "facts above": "Study:,Animals\nDate:,3 May\n\nAnimal,Mia,Tom,Ute\n" + BY_CARD,
    "a title with a comma": "Animals, second try\nAnimal,Mia,Tom,Ute\n" + BY_CARD,
    "a word above the names": ",Sorters,,\nAnimal,Mia,Tom,Ute\n" + BY_CARD,
    "a legend below": "Animal,Mia,Tom,Ute\n" + BY_CARD + "\nNote: the same number is the same pile\n",
    "a table of labels below": "Animal,Mia,Tom,Ute\n" + BY_CARD + "\nLabels\n1,pets,legs,hunt\n2,farm,birds,tame\n3,wild,bugs,small\n",
    "a note right below": "Animal,Mia,Tom,Ute\n" + BY_CARD + "typed in by Jo on Monday\n",
    "numbered rows": "No.,Animal,Mia,Tom,Ute\n" + beside("{x},{row}"),
    "card numbers and names": "Card ID,Card,P1,P2,P3\n" + beside("{x},{row}"),
    "a kind before the name": "Kind,Animal,P1,P2,P3\n" + beside("{x},{row}", *KINDS),
    "sparse notes": "card,Mia,Tom,Ute,Notes\n" + beside("{row},{x}", "", "torn", "", "", "?", "", ""),
    "notes without a heading": "card,Mia,Tom,Ute,\n" + beside("{row},{x}", "", "torn", *[""] * 5),
    "a count below": "card,Mia,Tom,Ute\n" + BY_CARD + "Number of piles,3,3,3\n",
    "minutes below": "card,Mia,Tom,Ute\n" + BY_CARD + "Minutes,12,25,9\n",
    "dates above": "card,Mia,Tom,Ute\nDate,2030-01-05,2030-01-06,2030-01-06\n" + BY_CARD,
    "a row of groups": "card,Mia,Tom,Ute\nGroup,expert,novice,novice\n" + BY_CARD,
    "someone to come": "card,P1,P2,P3,P4\n" + beside("{row},"),
    "empty lines between rows": "card,Mia,Tom,Ute\n\n" + BY_CARD.replace("\n", "\n\n"),
    "aligned with spaces": "card  Mia Tom Ute\n" + BY_CARD.replace(",", "   "),
    "pile in each cell": "Animal,Mia,Tom,Ute\n" + BY_CARD.replace(",", ",Pile "),
    "a form's responses": f"Timestamp,Email Address,{CARDS}\n"
    + persons(*(f"2030/01/0{n} 10:0{n}:00,p{n}@example.org," for n in (1, 2, 3))),
    "a form's grid question": "Timestamp," + ",".join(f"Sort these [{c}]" for c in DECK) + "\n"
    + persons(*(f"2030/01/0{n} 10:0{n}:00," for n in (1, 2, 3))),
    "numbers and names of people": f"ID,Name,{CARDS}\n" + persons("1,Mia,", "2,Tom,", "3,Ute,"),
    "pandas' index": f",subject,{CARDS}\n" + persons("0,101,", "1,102,", "2,103,"),
    "a site before the ID": f"Site,Participant,{CARDS}\n" + persons("York,1,", "York,2,", "Hull,3,"),
    "comments after": f"Name,{CARDS},Comments\n" + persons("Mia,", "Tom,", "Ute,", end=",fine"),
    "who, in Dutch": f"Wie,{CARDS}\n" + persons("Mia,", "Tom,", "Ute,"),
    "a list with names": "Name,Animal,Group\n" + each_card("{who},{card},{label}"),
    "a list in Polish": "osoba;nr;karta;stos\n" + each_card("{who};{no};{card};{n}"),
    "numbers and labels": "Sorter,Pile,Pile name,Card\n" + each_card("{who},{n},{label},{card}"),
    "a pile and its label": "Sorter,Card,Pile,Label\n" + each_card("{who},{card},{n},{label}"),
    "a list under names": "Card,Pile\n" + each_card("{card},{label}", above="{who}\n"),
    "lists with headers": each_card("{card},{n}", above="\n{who}\nCard,Pile\n"),
    "crosses": "Participant,Card,A,B,C\n" + each_card("{who},{card},{ones}"),
    "piles with sizes": "Participant,Group name,Size,Cards\n" + each_pile('{who},{label},{size},"{cards}"', ", "),
    "piles with a remark": "Participant,Pile,Cards,Comment\n" + each_pile("{who},{label},{cards},", ";"),
    "piles by number": "Who,Pile,Label,Cards\n" + each_pile("{who},{n},{label},{cards}"),
    "lines within a cell": "Participant,Category,Items\n" + each_pile('{who},{label},"{cards}"', "\n"),
    "Python's lists": "user,group,cards\n" + each_pile("{who},{label},\"['{cards}']\"", "', '"),
    "typed notes": each_pile("{label}: {cards}", ", ", above="\n{who}\n"),
    "typed notes, numbered": each_pile("Pile {n}: {cards}", ", ", above="Participant {p}:\n"),
    "typed notes, dashes": each_pile("{label} - {cards}", ", ", above="\n{who}\n"),
    "typed notes, bullets": each_pile("- {cards}", ", ", above="\n{who}:\n"),
    "typed notes, spaces": each_pile("{cards}", " ", above="\nSubject {p}\n"),
    "a name on each line": each_pile("{who}: {cards}", ", "),
    "ones": f"Sorter,Label,{CARDS}\n" + each_pile("{who},{label},{ones}"),
    "ones with a total": f"Sorter,Label,{CARDS}\n" + each_pile("{who},{label},{ones}") + "Total,,3,3,3,3,3,3,3\n",
    "ones, numbered": f"Sorter,Pile,{CARDS}\n" + each_pile("{who},{n},{ones}"),
    "a line each": "".join(f"{who},{sort}\n" for who, sort in zip("ABC", SORTS, strict=True)),
    "a line each, in brackets": "".join(
        f"P{n}: ({sort.replace('|', ') (')})\n" for n, sort in enumerate(SORTS, 1)
    ),
    "names beside piles": "ID,Name 1,Cards 1,Name 2,Cards 2,Name 3,Cards 3\n"
    + "".join(f'{who if n == 1 else ""},{label},{";".join(cards)}' + ("\n" if n == 3 else "") for who, n, label, cards in PILES),
    "a column each": "Mia,Tom,Ute\ncat dog,cat dog cow pig,cat owl\ncow pig hen,owl hen,dog cow pig\nowl bee,bee,hen bee\n",
    "piles as columns": "Mia,,,Tom,,,Ute,,\npets,farm,wild,legs,birds,bugs,hunt,tame,small\n"
    "cat,cow,owl,cat,owl,bee,cat,dog,hen\ndog,pig,bee,dog,hen,,owl,cow,bee\n,hen,,cow,,,,pig,\n,,,pig,,,,,\n",
    "columns under names": "Mia\npets,farm,wild\ncat,cow,owl\ndog,pig,bee\n,hen,\n\n"
    "Tom\nlegs,birds,bugs\ncat,owl,bee\ndog,hen,\ncow,,\npig,,\n\n"
    "Ute\nhunt,tame,small\ncat,dog,hen\nowl,cow,bee\n,pig,\n",
    "a number and a label each": "card,P1,P1 label,P2,P2 label,P3,P3 label\n"
    + "".join(
        card + "".join(f",{n},{label}" for _, n, label, cards in PILES if card in cards) + "\n"
        for card in DECK
    ),
    "numbers with full stops": "card,Mia,Tom,Ute\n" + BY_CARD.replace("1,", "1.,"),
    "Roman numbers": "Animal,Mia,Tom,Ute\n" + BY_CARD.replace("1", "I").replace("2", "II").replace("3", "III"),
    "from 0": "Animal,Mia,Tom,Ute\n" + BY_CARD.replace("1", "0").replace("3", "1"),
    "a guess at the kind": "Animal,Expected category,Mia,Tom,Ute\n" + "".join(f"{row[:4]}{kind}{row[3:]}\n" for row, kind in zip(BY_CARD.split(), KINDS, strict=True)),
    "a weight": "Animal,Mia,Tom,Ute,kg\n" + beside("{row},{x}", 4, 20, 600, 90, 1, 2, 0),
    "card numbers last": "Animal,P1,P2,P3,Nr\n" + beside("{row},{x}"),
    "a second row of names": "card,P1,P2,P3\n,Mia,Tom,Ute\n" + BY_CARD,
    "card numbers above the cards": "," + "1,2,3,4,5,6,7\n" + f"Participant,{CARDS}\n" + persons("Mia,", "Tom,", "Ute,"),
    "a mode below": f"Participant,{CARDS}\n" + persons("P1,", "P2,", "P3,") + "Mode,1,1,2,2,1,2,3\n",
    "yes and no": f"Participant,Glasses,{CARDS}\n" + persons("P1,yes,", "P2,no,", "P3,yes,"),
    "years of practice": f"Participant,Years,{CARDS}\n" + persons("P1,12,", "P2,1,", "P3,30,"),
    "an order of presentation": "Participant,Order,Card,Pile\n" + each_card("{who},{place},{card},{n}"),
    "a rating too": "Participant,Card,Pile,Confidence\n" + each_card("{who},{card},{label},{place}"),
    "a log": "subj,trial,stim_file,resp,rt\n" + each_card("{who},{no},{card},{n},0.{no}{n}"),
    "positions in a list": "participant,item,x,y,cluster\n" + each_card("{who},{card},{n}{no}.5,{place}{no}.25,{n}"),
    "a participant's name above": "Card,Pile\n" + each_card("{card},{n}", above="Participant: {who},\n"),
    "piles with a date": "Date,Participant,Pile,Cards\n" + each_pile('2030-01-05,{who},{label},"{cards}"', ", "),
    "cards before the label": "Participant,Cards,Label\n" + each_pile('{who},"{cards}",{label}', ", "),
    "cards joined by plus": "Sorter\tGroup\tMembers\n" + each_pile("{who}\t{n}\t{cards}", " + "),
    "indented piles": each_pile(",{label},{cards}", above="{who}\n"),
    "a pile's name on its own line": "".join((f"{who}\n" if n == 1 else "") + f",{label}\n" + "".join(f",,{card}\n" for card in cards) for who, n, label, cards in PILES),
    "TRUE and FALSE": f"Sorter,Label,{CARDS}\n" + each_pile("{who},{label},{ones}").replace(",1", ",TRUE").replace(",0", ",FALSE"),
    "an equals sign without a space": each_pile("G{n}= {cards}", above="{who}\n"),
    "a label above its list": each_pile("{label}:\n{cards}", ", ", above="{who}\n"),
    "a reason below each pile": each_pile("Pile {n}: {cards}\nReason: all {label}", ", ", above="{who}\n"),
    "full-width marks": each_pile("{label}：{cards}", "，", above="{who}\n"),
    "numbered sentences": each_pile("{n}) {cards}.", ", ", above="{who}\n"),
    "Word's bullets": each_pile("•\t{label}\no\t{cards}", "\no\t", above="{who}\n"),
    "a count beside each label": each_pile("{label} ({size} cards)\n    {cards}", "\n    ", above="{who}\n"),
    "a reason after the cards": "Informante,Edad,Montón,Plantas,Razón\n" + each_pile('{who},30,{n},"{cards}",{label}', ", "),
    "a pile's number and reason on its first row": "Informant,Pile,Why,Item\n" + each_pile("{who},{n},{label},{cards}", "\n,,,"),
    "a number with its label, once": "Card,Mia,Tom,Ute\n" + BY_CARD.replace("cat,1,1,1", "cat,1 (pets),1 (legs),1 (hunt)"),
    "a form's own index": f"Participant,{CARDS},_uuid,_index\n" + "".join(f"P{n},{row},a{n}-f,{n}\n" for n, row in enumerate(PERSONS, 1)),
    "a key below": f"Subject,{CARDS}\n" + persons("S1,", "S2,", "S3,") + "KEY,1,1,2,2,3,3,3\n",
    "a remark with a comma": each_pile("{label}: {cards}", ", ", above="{who}\n").replace("owl, bee", "owl, bee, or so"),
    "people listed in a cell": "Card,Category,Participants\n" + "".join(f'{card},{a},"Mia, Tom"\n{card},{b},Ute\n{card},{a},"Vic, Wim"\n' for card, a, b in zip(DECK, "aabbccc", "ababccb", strict=True)) + "cat,c,Mia\ncat,c,Tom\ndog,c,Vic\ndog,c,Wim\n",
    "facts above numbered piles": each_pile("Grupo {n}: {cards}", ", ", above="Nome: {who}\nAldeia: Vila {p}\n"),
    "a comma in each name": "Name,Label,plants\n" + each_pile('"Lind, {who}",{label},{cards}', "; "),
    "two spaces after each name": each_pile("{who}  {label} {cards}", " "),
    "a total below numbered piles": each_pile("Pile {n}: {cards}", ", ", above="{who}\n").replace("\nT", "\nTotal piles: 3\nT") + "Total piles: 3\n",
    "captions right above a grid": "Study:,Animals\nN:,3\nCard,Mia,Tom,Ute\n" + BY_CARD,
    "a person for each session": "Session,Card,Group name\n" + each_card("{who},{card},{label}", above="\n"),
    "piles numbered after their sorter": "card,P1,P2,P3\n" + "".join("{},1.{},2.{},3.{}\n".format(*row.split(",")) for row in BY_CARD.splitlines()).replace("2.1", "2.10"),
    "a fact beyond a detail": f"Consumer,{CARDS},Age,Frequenza\n" + "".join(f"C{n},{row},{n}5,{n}\n" for n, row in enumerate(PERSONS, 1)),
    "stacked ballots": each_pile('{n},"{cards}",{label}', ", ", above="\nPanelist #,{p}\nDate,2030-01-05\nGroup,Codes,Why?\n"),
    "lists side by side": "Mia,,Tom,,Ute,\n" + "Card,Pile," * 3 + "\n"
    + "".join(
        "".join(f"{card},{n}," for _, n, _, cards in PILES if card in cards) + "\n" for card in DECK
    ),
}  # fmt: skip
NOT_AT_ONCE = {
    "a weight": "asks",
    "a key below": "asks",
    "a fact beyond a detail": "asks",
    "stacked ballots": "asks",
    "a remark with a comma": "asks",
    "people listed in a cell": "refuses",
    "a mode below": "asks",
    "years of practice": "asks",
    "Roman numbers": "asks",
    "a pile's name on its own line": "refuses",
}
NO_SORTS = {
    "a class list": "Name,Age,Town,Pet\nMia,31,York,cat\nTom,45,Hull,dog\nUte,28,York,cat\nVic,51,Bath,dog\n",
    "a deck": "Card,Description\ncat,purrs\ndog,barks\ncow,moos\npig,grunts\n",
    "a deck with kinds": "Animal,Weight,Legs,Colour\ncat,4,4,black\ndog,20,4,brown\ncow,600,4,black\nowl,1,2,brown\nhen,2,2,white\nbee,0,6,yellow\n",
    "shares": "Card,Pets,Farm,Wild\ncat,90%,5%,5%\ndog,80%,20%,0%\ncow,0%,100%,0%\npig,10%,90%,0%\nowl,0%,0%,100%\n",
    "counts with a total": "Card,Pets,Farm,Wild,Total\ncat,9,,1,10\ndog,8,2,,10\ncow,,10,,10\npig,1,9,,10\nowl,,,10,10\nhen,1,7,2,10\n",
    "counts in a list": "Card,Category,Frequency\ncat,Pets,9\ncat,Wild,1\ndog,Pets,8\ndog,Farm,2\ncow,Farm,10\npig,Farm,9\npig,Pets,1\nowl,Wild,10\n",
    "ranks": f"Judge,{CARDS}\n1,1,2,3,4,5,6,7\n2,2,1,4,3,7,5,6\n3,7,6,5,4,3,2,1\n",
    "a poll": "Timestamp,How old are you?,Do you have a pet?,Where do you live?\n1 May,20,yes,York\n2 May,31,no,York\n3 May,20,yes,Hull\n4 May,44,yes,Hull\n",
    "a tree test": "Participant,Task,Outcome\n" + each_card("{who},Find {card},result {n}"),
    "just about right": "Consumer,Sample,Salt\n" + each_card("{who},{card},{n}").replace(",1", ",Too weak").replace(",2", ",Just about right").replace(",3", ",Too strong"),
    "triads": "Informant,A,B,C,Odd one\nP1,cat,dog,owl,owl\nP1,hen,owl,pig,pig\nP2,cat,dog,owl,owl\nP2,hen,owl,pig,hen\n",
    "letters run together": "Assessor,Group,Samples\nP1,1,AB\nP1,2,CDE\nP2,1,ABC\nP2,2,DE\nP3,1,AE\nP3,2,BCD\n",
    "a free list a line": "Mia: cat, dog, hen, owl\nTom: dog, cat, owl\nUte: cow, cat, dog, pig\nVic: hen, dog, owl, cow\nWim: pig, cat\n",
    "free lists": "#Mia\ncat\ndog\nhen\n#Tom\ndog\nowl\n#Ute\ncat\ncow\ndog\n",
}  # fmt: skip


def is_right(reading):
    return partitions(reading.study) == WANTED and set(reading.study.card) == set(DECK)


def outcome(text, options=ImportOptions()):
    """A question is as good as its best answer."""
    try:
        return "right" if is_right(read(text, **vars(options))) else "wrong"
    except Ambiguous as doubt:
        outcomes = {outcome(text, answer.applied(options)) for answer in doubt.answers}
        return "asks" if outcomes & {"right", "asks"} else "asks in vain"
    except PilewiseError:
        return "refuses"


@pytest.mark.parametrize("name", RIGHT)
def test_sorts_are_read(name):
    assert outcome(RIGHT[name]) == NOT_AT_ONCE.get(name, "right")


@pytest.mark.parametrize("name", NO_SORTS)
def test_other_tables_are_refused(name):
    assert outcome(NO_SORTS[name]) == "refuses"


def test_columns_lined_up_with_spaces_keep_names_of_two_words():
    rows = [row.split(",") for row in f"Card,P1,P2,P3\n{BY_CARD}".splitlines()]
    for row in rows[2:]:
        row[0] = f"big {row[0]}"
    lined_up = "".join("".join(f"{cell:12}" for cell in row).rstrip() + "\n" for row in rows)
    assert partitions(read(lined_up).study) == partitions(read(rows).study)
    with pytest.raises(PilewiseError, match="has 5 cells"):
        read("".join(" ".join(row) + "\n" for row in rows), separator="space")


def test_files_may_word_their_headers_differently(tmp_path):
    headers = {"Mia": "Card,Group", "Tom": "Card,Group", "Ute": "item,category"}
    for name, header in headers.items():
        own = (f"{card},{label}" for who, _, label, cards in PILES if who == name for card in cards)
        (tmp_path / f"{name}.csv").write_text("\n".join([header, *own]))
    assert is_right(read_table(tmp_path))
