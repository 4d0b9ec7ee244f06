from phrasescope.corpus.model import Corpus, Document
from phrasescope.corpus.repeats import find_repeats

BOILERPLATE = "Subscribe to our newsletter for more stories."


def build_corpus(*documents):
    return Corpus.from_documents(
        Document(str(index), sentences) for index, sentences in enumerate(documents)
    )


def test_short_sentences_are_not_reported_as_duplicates():
    corpus = build_corpus(["Yes."], ["Yes."], ["Yes.", "I don't know."] * 50)
    repeats = find_repeats(corpus)
    assert not repeats
    assert repeats.dropped().sentences == corpus.sentences


def test_boilerplate_is_kept_once():
    repeats = find_repeats(build_corpus(*([f"Story {n}.", BOILERPLATE] for n in range(6))))
    assert repeats
    assert repeats.documents.empty
    assert repeats.sentences.to_numpy().tolist() == [[BOILERPLATE, 6]]
    assert repeats.dropped().sentences == ["Story 0.", BOILERPLATE] + [
        f"Story {n}." for n in range(1, 6)
    ]


def test_copies_of_a_document_are_not_counted_again_as_sentences():
    repeats = find_repeats(build_corpus(["Other."], *[[BOILERPLATE, "Yes."]] * 100))
    assert list(repeats.documents.document) == [str(n) for n in range(2, 101)]
    assert set(repeats.documents.same_as) == {"1"}
    assert repeats.sentences.empty
    assert repeats.dropped().sentences == ["Other.", BOILERPLATE, "Yes."]
    assert not find_repeats(repeats.dropped())


def test_short_chinese_boilerplate_is_detected():
    repeats = find_repeats(build_corpus(["欢迎订阅我们的每周新闻。", "好。"] * 5))
    assert list(repeats.sentences.sentence) == ["欢迎订阅我们的每周新闻。"]
