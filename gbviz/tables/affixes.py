"""What stands around a number's digits: signs, limits, currencies, scales, units and flags."""

import re
from functools import lru_cache
from typing import NamedTuple

_CODES = (
    "AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW "
    "MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"
)
CURRENCY = (
    rf"(?:(?:US|HK|NZ|NT|MX|CA|AU|[RACS])\$|[$€£¥₹₩₽₺₪₫฿₱₦₴元円원]|{_CODES.replace(' ', '|')}"
    r"|(?:kr|Rs|Fr)\.?|zł|Kč|Ft|Rp|RM|руб\.?)"
)
_SAME_CURRENCY = {
    **{"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "INR": "₹", "Rs": "₹", "BRL": "R$", "Fr": "CHF"},
    **{"CNY": "¥", "RMB": "¥", "元": "¥", "円": "JPY", "KRW": "₩", "원": "₩", "PLN": "zł", "CZK": "Kč"},
}
_SCALES = {
    word: power
    for power, words in {
        3: "k K thousand Tsd 千",
        4: "万 萬 만",
        5: "lakh",
        6: "M MM m mm mn Mn million Million Mio 百万",
        7: "crore 千万",
        8: "亿 億 억",
        9: "B b bn Bn billion Billion Mrd",
        12: "T tn trillion 万亿",
    }.items()
    for word in words.split()
}
_SCALE_OF_MONEY = re.compile(r" ?(?:mm?|b|T|MM)| [kKMB]")  # without a currency, 5 m and 300 K have units
_UNITS = (
    r"[%‰]|[kmcµμn]?m(?:\^?[23])?|[kmµμ]?g|m?[lL]|m?s|min|h|lbs?|oz|ft|[kMG]?Wh?|[KMGT]B|°[CF]?|km/h|mph"
    r"|[岁年天人个件次米]"
)
# Provisional, estimated and so on, as statistics offices mark them, and the signs of footnotes.
_FLAG = r" (?:[bcdefnprsuz]{1,3}|[EFPR])| ?(?:[*†‡]+|\([a-zA-Z]{1,2}\)|\[\w{1,2}\])"
_PARTS = re.compile(
    r"(\D*(?:Rs|kr|Fr)\.|\D*?)((?:\d(?:[\d.,' ]*\d)?(?:[.,](?!-))?|[.,]\d+)(?:[eE][-+]?\d+)?)(.*)"
)
_BEFORE = re.compile(rf"(?P<limit>[<>]=?|[≤≥~≈])? *(?:[-+±] ?)?(?:(?P<currency>{CURRENCY}) *[-+]?)?")
_AFTER = re.compile(
    rf"(?:[.,]-+|(?P<minus>-| ?D[Rr]\.?)| ?C[Rr]\.?)?(?P<scale> ?(?:{'|'.join(_SCALES)})\.?)??"
    rf"(?: *(?P<currency>{CURRENCY})| *(?P<unit>{_UNITS}))?"
    rf"(?:(?P<last_minus>-)|(?P<or_more>\+))?(?P<flag>{_FLAG})?"
)
_RATE = re.compile(r" ?/ ?[a-z]{1,6}")
_WORD = re.compile(r" [^\W\d](?:[^ \d]|(?<=[m^])[23]){0,9}")


class Affixes(NamedTuple):
    negative: bool = False
    power: int = 0  # of ten
    unit: str = ""  # or currency, in one spelling
    is_money: bool = False
    is_guess: bool = False  # the unit is just a word, which may as well be the name of a street
    is_limit: bool = False
    is_flagged: bool = False


def split_number(cell: str) -> tuple[str, str, str] | None:
    """What comes before the digits, the digits with their marks, and what comes after."""
    found = _PARTS.fullmatch(cell)
    return (found[1], found[2], found[3]) if found else None


@lru_cache(maxsize=1024)
def read_affixes(before: str, after: str) -> Affixes | None:
    """None if no number is written with these around it."""
    bracketed = "(" in before and ")" in after
    if bracketed:
        before, after = re.sub(r"\( *", "", before, count=1), re.sub(r" *\)", "", after, count=1)
    start, end = _BEFORE.fullmatch(before), _AFTER.fullmatch(after)
    if not start:
        return None
    signs = Affixes(negative=bracketed or "-" in before, is_limit=bool(start["limit"]))
    currency = start["currency"] or (end and end["currency"])
    if start["currency"] and _RATE.fullmatch(after):
        return signs._replace(unit=_currency(start["currency"]) + after.replace(" ", ""), is_money=True)
    if start["currency"] and after.strip() in _SCALES:
        return signs._replace(power=_SCALES[after.strip()], unit=_currency(start["currency"]), is_money=True)
    if not end or (not currency and _SCALE_OF_MONEY.fullmatch(end["scale"] or "")):
        if not currency and re.fullmatch(_FLAG, after):
            return signs._replace(is_flagged=True)
        is_word = not (start["currency"] or bracketed) and _WORD.fullmatch(after)
        return signs._replace(unit=_singular(after.strip()), is_guess=True) if is_word else None
    if start["currency"] and end["unit"]:
        return None
    return signs._replace(
        negative=signs.negative or bool(end["minus"] or end["last_minus"]),
        power=_SCALES.get((end["scale"] or "").strip(" ."), 0),
        unit=_currency(end["currency"] or currency) if currency else _singular(end["unit"] or ""),
        is_money=bool(currency),
        is_limit=signs.is_limit or bool(end["or_more"]),
        is_flagged=bool(end["flag"]),
    )


def _currency(spelling: str) -> str:
    return _SAME_CURRENCY.get(spelling.rstrip("."), spelling.rstrip("."))


def _singular(unit: str) -> str:
    """One spelling for Year and years, or KG and kg. Case tells mW from MW."""
    if len(unit) == 1 or re.fullmatch(r"ms|[kmMG]Wh?|[KMGT]B|°.", unit):
        return unit
    return unit.lower().removesuffix("s")
