"""What people, and sorting tools, call their columns."""

import re
from collections.abc import Sequence
from functools import lru_cache

from engine.formats.cells import SENTENCE, is_literal
from engine.formats.shares import HALF, MOST
from engine.model.values import is_time_taken

_PERSON = (
    "participant|respondent|subject|subj|sorter|user|judge|assessor|panell?ist|tester|person"
    "|rater|consumer|taster|informant|student|teilnehmer|proband|sujet|juge|participante|deelnemer"
    "|informante|consumatore|versuchsperson|vp"
    "|участник|респондент|被试|参与者"
)
_CARD = (
    "card|item|stimulus|stimuli|statement|product|sample|photo|karte|carte|produit|tarjeta|kaart"
    "|карточка|卡片"
)
_PILE = (
    "pile|category|group|cluster|stack|bin|heap|kategorie|gruppe|stapel|groupe|cat[eé]gorie|grupo"
    "|categor[ií]a|mont[oó]n|группа|категория|类别|组别"
)
_STANDARD = "standardi[sz]ed"
_NUMBER = "id|index|number|no|nr|num|code"
_NAME = "label|name|title|text"

# A column's role, and the headings that give it; the first to match counts.
_ROLES = {
    "participant": rf"({_PERSON})s?({_NUMBER})?|pid|responseid|recordid",
    "participant name": rf"({_PERSON})({_NAME}|identifier|email)|name|email|sessionid",
    "card": rf"({_CARD})s?({_NAME})?",
    "card number": rf"({_CARD})({_NUMBER})",
    "pile": rf"({_PERSON}|original)?({_PILE})({_NAME})?",
    "standard label": rf"{_STANDARD}(({_PILE})({_NAME})?|label)|({_PILE})({_NAME})?{_STANDARD}",
    "pile number": rf"({_PILE})({_NUMBER})",
    "position": rf"(sorted|card)?position(in({_PILE}))?",
    "status": rf"(is)?(completed?|finished)|({_PERSON}|completion)?status",
    "variant": "(variant|study)(id|name)?",
    "round": "(session|cond(ition)?|round|replicate|rep|wave|sort)(id|name|no|number)?",
    "start": "start(ed)?(time|date|at)?(utc)?",
    "end": "(end|finish)(ed)?(time|date|at)(utc)?",
}
_ROLE = re.compile("|".join(f"(?P<r{n}>{words})" for n, words in enumerate(_ROLES.values())))
_PRIVATE = re.compile(
    r"\b(e ?mail|mail|ip|ipaddress|phone|telephone|mobile|address|name|surname|firstname|lastname"
    r"|username|login|identifier|password|birth\w*|dob|post ?code|zip|latitude|longitude|location"
    r"|city|agent|url|referr?er|prolific|mturk|worker|contact|comments?|initials"
    r"|nom|prénom|nombre|naam|vorname|nachname)\b"
)
REMARK = re.compile(r"(not[ea]|comment(aire|ario)?|remar(k|que)|observation|bemerkung|notiz)s?")
# Whole headings only: “Age” may be a detail, but “Age limits” is a card.
_TEXT_DETAIL = re.compile(
    r"notes?|remarks?|(any |other |further )?comments?|completion time"
    r"|description|image|file|date|time ?stamp|device|browser|type"
    r"|(first |last |full |your )?name|e ?mail( address)?|ip( address)?|(.+ )?[xy] ?\d*|[xy] .+"
)
_CODED_DETAIL = re.compile(
    r"age( group| years)?|gender|sex|country|region|language|education|occupation|expertise|alter"
    r"|experience|geschlecht|sexe|âge|edad|totals?|sum|count|mean|average|median|mode|min(imum)?"
    r"|most (common|frequent).*|majority|agreement|(expected|intended|current|correct)( .+)?"
    r"|final (category|group)"
    r"|maximum|sd|consensus|id|no|nr|((number|no|n) (of )?)(piles|groups|categories|cards)|piles"
    r"|consent|handedness|händigkeit|smoker|mins|filter|clu\d+ \d+"
    r"|(anzahl|aantal|antal|nombre de|n[uú]mero d[ei]|количество)( \w+)?|summe|gesamt|somme|suma"
    r"|totaa?le?|yhteensä|итого|всего|合[计計]|[总總][计計数數]"
    r"|性[别別]|年[龄齡齢]|성별|나이|пол|возраст|sexo|género|genre|sesso|età|idade|geslacht|leeftijd|kön"
    r"|ålder|płeć|wiek|sukupuoli|ikä|supplier|section|owner|priority|qty|quantity|unit|batch"
    r"|(difficulty|schwierigkeit|difficulté|dificultad|confidence|familiarity|liking)( \d+ \d+)?"
)
# What cards or people may differ in. It only ever leads to a question.
_PROPERTY = re.compile(
    r"(\w+ )?type|kind|class|style|colou?r|shape|size|weight|length|origin|source|brand|maker"
    r"|producer|vintage|year|variety|grape|species|genus|family|habitat|diet|valence|arousal"
    r"|frequency|treatment|level|grade|price|cost|material|flavou?r|texture|theme|topic|domain"
    r"|dimension|factor|scale|area|department|team|set|deck|code|shelf|aisle|truth|target"
    r"|design|most \w+|biggest|largest|theory|hypothesis|school|site|village|cohort|order|list"
    r"|version|typ|klasse|farbe|marke|sorte|herkunft|thema|famille|couleur|marque|origine|cépage"
    r"|tipo|clase|familia|marca|origen"
)
_SITE = re.compile(r"site|school|class|lab|cent(re|er)|village|city|country|cohort|panel")
_AID = re.compile(
    r"example|template|instructions|read ?me|deck|summary|overview|results|totals"
    rf"|(answer )?key|(master|{_CARD}) ?(list|key|names)|list of \w+"
)
# Fewer, as someone's piles may well be on a sheet called “Cards”, “Template” or “Results”.
GUIDE = re.compile(r"instructions?|example|read ?me|card list")
_REFERENCE = re.compile(
    r"e g \w+( \w+)?|(example|answer|expected|intended|proposed|current|existing|original|reference"
    r"|final|correct|model|test|dummy|draft|merged|combined)( \D+)?"
    r"|key|today|decision|consensus|solution|lösung"
)
_RATING = re.compile(
    r"\b(ratings?|score|rank|importance|liking|confidence|similarity|distance|correct|accuracy|^outcome$)\b"
)
CONTACT = re.compile(
    r"[\w.+-]{1,64}@[\w.-]+\.\w+|\d{1,3}(\.\d{1,3}){3}|([0-9a-f]{0,4}:){4,7}[0-9a-f]+"
)
_ABANDONED = re.compile(
    r"0|false|no?|abandon\w*|incomplete|unfinished|not (complete|finish|start)\w*|in progress"
    r"|started|partial|dropped( \w+)?|timed out|disqualified|rejected|screened out|excluded"
    r"|no show|absent|withdr\w+|did not \w+"
)
_PERSON_ID = re.compile(rf"({_PERSON}|sub|part|resp|sort|pp|vp|[psjur])[ ._#-]*\d+\w{{0,3}}")
MOMENT = re.compile(r"\d+[-/.]\d+[-/.]\d+[ T]\d+:\d\d.*")  # at which a form was sent
_CARD_ID = re.compile(rf"({_CARD}|stim|img|image)[ ._#-]*\d+\w?|.+\.(jpe?g|png|wav|mp[34])")


@lru_cache(4096)
def words_of(heading: str) -> str:
    """“categoryId” and “Category_ID” are both “category id”."""
    if is_literal(heading):
        return ""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:200].replace("#", " no"))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


@lru_cache(4096)
def role_of(heading: str) -> str:
    if heading.endswith("_complete"):  # REDCap has one for each form
        return "status"
    found = _ROLE.fullmatch(words_of(heading).replace(" ", ""))
    return list(_ROLES)[int(str(found.lastgroup)[1:])] if found else ""


def named_by(heading: str) -> str:
    """“card” or “participant”, if the heading is that of a column of their IDs."""
    role = role_of(heading).split(" ")[0]
    vague = words_of(heading).replace(" ", "") in ("name", "sessionid", "email")
    return role if role in ("card", "participant") and not vague else ""


def kind_of_sheet(name: str) -> str:
    """“card” or “participant”, if the sheet's name says that it lists them."""
    words = words_of(name).removesuffix(" list")
    return "participant" if words in ("people", "demographics") else named_by(words)


def is_no_participant(file_or_sheet: str) -> bool:
    is_an_aid = bool(_AID.fullmatch(words_of(file_or_sheet)))
    return is_an_aid or named_by(file_or_sheet) == "card"


def named_singly(heading: str) -> str:
    """The same, without plurals: “Users” and “Products” may also be cards."""
    return "" if re.search(r"[^u]s$", words_of(heading)) else named_by(heading)


def heads_cards(heading: str) -> bool:
    """Whether it stands above the names of cards, and not their numbers."""
    return role_of(heading) == "card" == named_singly(heading)


@lru_cache(4096)
def is_detail(heading: str) -> bool:
    """Whether it may head facts about the cards or the participants. Only cells can confirm it."""
    return is_coded_detail(heading) or bool(
        role_of(heading) or _TEXT_DETAIL.fullmatch(words_of(heading))
    )


def is_coded_detail(heading: str) -> bool:
    """Whether it may head a detail in small numbers, which look just like piles."""
    coded = role_of(heading) in ("pile", "round", "variant", "status", "card number")
    coded |= heading.startswith("_")  # a form's own field
    return coded or is_time_taken(heading) or bool(_CODED_DETAIL.fullmatch(words_of(heading)))


def is_a_property(heading: str) -> bool:
    return bool(_PROPERTY.fullmatch(words_of(heading)))


def is_a_site(heading: str) -> bool:
    return bool(_SITE.fullmatch(words_of(heading)))


def asks_for_a_pile(heading: str) -> bool:
    """As “Preferred group” does."""
    return bool(re.fullmatch(rf"(\w+ ){{1,2}}({_PILE})", words_of(heading)))


def is_a_reference(name: str) -> bool:
    """Whether it may be a sort of the researcher's own."""
    return "@" not in name and bool(_REFERENCE.fullmatch(words_of(name)))


def is_rating(heading: str) -> bool:
    return bool(_RATING.search(words_of(heading)))


def is_private(heading: str, cells: Sequence[str]) -> bool:
    """Whether a column about participants could tell who they are."""
    words, filled = words_of(heading), list(filter(None, cells))
    # Whatever someone wrote freely may name a person, under a heading in any language.
    sentences = {cell for cell in filled if len(cell.split()) >= SENTENCE}
    is_free = len(sentences) > HALF * len(filled) and len(set(filled)) > MOST * len(filled)
    is_free &= not is_coded_detail(heading)  # whose answers are long, and chosen from a list
    is_free |= any(map(REMARK.fullmatch, words.split()[-1:]))
    return bool(_PRIVATE.search(words) or (filled and is_free)) or holds_contacts(cells)


def holds_contacts(cells: Sequence[str]) -> bool:
    return any(CONTACT.search(cell[:200]) for cell in cells if "." in cell or ":" in cell)


def says_abandoned(status: str) -> bool:
    return bool(_ABANDONED.fullmatch(words_of(status.removesuffix(".0"))))


def looks_like_people(names: Sequence[str]) -> float:
    """From 1 for P1, P2, ... to -1 for card1, card2, ..."""
    sample = [name.casefold() for name in names[:: len(names) // 20 + 1]]
    for pattern, verdict in ((_PERSON_ID, 1.0), (_CARD_ID, -1.0)):
        if sum(bool(pattern.fullmatch(name)) for name in sample) > MOST * len(sample):
            # S is for subject as often as for sample, and P is at times for product.
            return verdict / 2 if re.match(r"[ps][\W_]*\d", sample[-1]) else verdict
    return 0.0
