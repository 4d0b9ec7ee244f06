"""The supported languages, and language detection."""

_CODES_AND_NAMES = """
af Afrikaans, sq Albanian, am Amharic, ar Arabic, an Aragonese, hy Armenian, as Assamese,
az Azerbaijani, ba Bashkir, eu Basque, be Belarusian, bn Bengali, bs Bosnian, br Breton,
bg Bulgarian, my Burmese, yue Cantonese, ca Catalan, zh Chinese, hr Croatian, cs Czech, da Danish,
nl Dutch, dz Dzongkha, en English, eo Esperanto, et Estonian, fo Faroese, fi Finnish, fr French,
fy Frisian, gl Galician, ka Georgian, de German, el Greek, gu Gujarati, ht Haitian, ha Hausa,
he Hebrew, hi Hindi, hu Hungarian, is Icelandic, ig Igbo, id Indonesian, ga Irish, it Italian,
ja Japanese, jv Javanese, kn Kannada, kk Kazakh, km Khmer, rw Kinyarwanda, ko Korean, ku Kurdish,
ky Kyrgyz, lo Lao, la Latin, lv Latvian, ln Lingala, lt Lithuanian, lb Luxembourgish,
mk Macedonian, mg Malagasy, ms Malay, ml Malayalam, mt Maltese, mr Marathi, mn Mongolian,
ne Nepali, no Norwegian, nn Nynorsk, oc Occitan, or Odia, om Oromo, ps Pashto, fa Persian,
pl Polish, pt Portuguese, pa Punjabi, qu Quechua, ro Romanian, ru Russian, se Sami, sa Sanskrit,
gd Scottish Gaelic, sr Serbian, sn Shona, si Sinhala, sk Slovak, sl Slovene, so Somali, es Spanish,
sw Swahili, sv Swedish, tl Tagalog, tg Tajik, ta Tamil, tt Tatar, te Telugu, th Thai, tr Turkish,
tk Turkmen, uk Ukrainian, ur Urdu, ug Uyghur, uz Uzbek, vi Vietnamese, wa Walloon, cy Welsh,
xh Xhosa, yo Yoruba, zu Zulu, grc Ancient Greek, ast Asturian, gv Manx, enm Middle English,
nb Norwegian Bokmål, hbs Serbo-Croatian
"""
LANGUAGES: dict[str, str] = dict(
    entry.strip().split(" ", 1) for entry in _CODES_AND_NAMES.split(",")
)
ORDINAL_PERIOD_LANGUAGES = frozenset((
    "bs", "cs", "da", "de", "et", "eu", "fi", "fo", "hbs", "hr", "hu", "is", "lb", "lv", "nb", "nn",
    "no", "pl", "sk", "sl", "sr", "tr",
))  # fmt: skip

_MIN_LOG_LIKELIHOOD_MARGIN = 3
"""The required margin over the second-ranked language. A few words rarely reach it."""


def detect_language(sample: str) -> str | None:
    """Return the language code of `sample`, or None if it is short and ambiguous."""
    import py3langid  # Its model is slow to load.

    (best_language, best_score), (_, second_score), *_ = (
        candidate for candidate in py3langid.rank(sample) if candidate[0] in LANGUAGES
    )
    return (
        best_language
        if best_score - second_score > _MIN_LOG_LIKELIHOOD_MARGIN or len(sample) > 500
        else None
    )
