"""Exercises, their marking and their handouts."""

import re
from itertools import combinations

import pytest

import minsup
from minsup import learn
from minsup.learn.lesson import Lesson
from minsup.learn.practice.answers import parse_answer
from minsup.learn.practice.worksheet import made_up
from minsup.learn.topics import TOPICS
from tests import oracle
from tests.support import compile_latex

PRACTISED = [name for name in TOPICS if name != "measures"]


@pytest.mark.parametrize("n_items", [4, 5, 6, 7])
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_an_exercise_has_something_to_prune_and_the_right_answers(seed, n_items):
    baskets, count = exercise = learn.exercise(seed, n_items)
    assert learn.exercise(seed, n_items) == exercise != learn.exercise(seed + 10, n_items)
    trace = minsup.trace(baskets, min_count=count)
    assert "pruned" in [candidate.fate for candidate in learn.levels(trace)[2].joined]
    questions = learn.questions(trace)
    answers = {frozenset(items) for q in questions if q.letter == "L" for items in q.answer}
    assert answers == {*oracle.frequent(baskets, count)}
    for question in questions:
        assert learn.check(trace, question, " ".join(map("".join, question.answer))) == []


def test_a_seed_always_gives_the_same_exercise():
    assert " ".join(map("".join, learn.exercise(1).baskets)) == "ABCD BC CE BCDE ABD AC BE"


@pytest.mark.parametrize(
    "typed",
    [
        *[
            "{A, B}, {A, C}",
            "AB AC",
            "ba,ca",
            "A B\nA C",
            "A,B; A,C",
            "{{A,B},{A,C}}",
            "(A B) (A C)",
        ],
        *["A B, A C", "A,B A,C", "A B,A C", "A, B A, C", "L2 = {AB, AC}.", "L₂: AB and AC"],
        *["[('A', 'B'), ('A', 'C')]", "★ A B, ● A C", "AB\uff0cAC", "C_2 = {A B, A C}"],
    ],
)
def test_ways_to_write_an_answer(typed):
    assert parse_answer(typed, "ABC", 2) == {("A", "B"): None, ("A", "C"): None}


def test_answers_with_counts_single_items_and_longer_labels():
    assert parse_answer("{A,B}: 3, AC=2", "ABC", 2) == {("A", "B"): 3, ("A", "C"): 2}
    assert list(parse_answer("{A, B}", "ABC", 1)) == [("A",), ("B",)]
    assert list(parse_answer("I1I10 I2, I1", ["I1", "I2", "I10"], 2)) == [
        ("I1", "I10"),
        ("I1", "I2"),
    ]
    assert parse_answer("none", "ABC", 2) == parse_answer("{}", "ABC", 2) == {}
    with pytest.raises(minsup.InputError, match=r"Cannot read 'AX'\. The items are A, B and C"):
        parse_answer("AB AX", "ABC", 2)


def explained(trace, name, typed):
    question = next(q for q in learn.questions(trace) if q.name == name)
    return {" ".join(m.items): (m.kind, m.why) for m in learn.check(trace, question, typed)}


def test_each_mistake_is_explained():
    trace = Lesson.of().trace("apriori")
    assert explained(trace, "C₃", "I1I2I3 I1I3I5 I1I2I4 I1I2") == {
        "I1 I3 I5": (
            "extra",
            "It joins {I1, I3} with {I1, I5}, but is pruned: its subset {I3, I5} is not in L₂.",
        ),
        "I1 I2 I4": (
            "extra",
            "Only joining {I1, I2} with {I1, I4} could give it, and {I1, I4} is not in L₂.",
        ),
        "I1 I2": ("extra", "It has 2 items, and those in C₃ have 3."),
        "I1 I2 I5": ("missing", "It joins {I1, I2} with {I1, I5}, and all its subsets are in L₂."),
    }
    assert explained(trace, "L₃", "I1I2I3:3 I1I2I5:2 I1I2I4") == {
        "I1 I2 I3": ("count", "It is in T8 and T9, so its count is 2, not 3."),
        "I1 I2 I4": ("extra", "It is in T4. Its count of 1 is below the minimum of 2."),
    }
    assert "only counting can show" in explained(trace, "C₂", "none")["I1 I4"][1]


def test_a_hashed_out_pair_is_explained_by_its_bucket():
    (kind, why), *_ = explained(Lesson.of("dhp").trace("hash"), "C₂", "12 13 23 25 35").values()
    assert kind == "extra"
    assert why.endswith("12 mod 7 = 5. That bucket counts 1, so its bit is 0.")


def test_only_the_solution_has_the_answers():
    trace = Lesson.of().trace("apriori")
    exercise, solution = learn.handout(trace), learn.handout(trace, solution=True)
    assert "| T8 | I1, I2, I3, I5 |" in exercise
    assert "L₃" not in exercise
    assert solution.startswith(exercise)
    assert "L₃ = {I1, I2, I3}: 2, {I1, I2, I5}: 2" in solution
    assert (
        "| {I1, I3, I5} | {I1, I3} + {I1, I5} |  |  | pruned: {I3, I5} is infrequent |" in solution
    )


AWKWARD = ["=1+1", "<b>x</b>", "![x](y)", "$a_b$", 'a"b', "50% & up", "a|b", r"\input{x}"]


def awkward_trace():
    baskets = [AWKWARD[:3], AWKWARD[:3], AWKWARD[3:6], AWKWARD[4:]]
    return minsup.trace(baskets, min_count=2, engine="hash:buckets=11,function=product")


def test_markdown_keeps_labels_as_text():
    written = learn.handout(awkward_trace(), solution=True)
    for escaped in (r"\<b\>x\<\/b\>", r"\!\[x\](y)", r"\$a\_b\$", r"a\|b"):
        assert escaped in written


def assert_fits(written, folder):
    (folder / "sheet.tex").write_text(written, encoding="utf-8")
    assert "Overfull" not in compile_latex(folder / "sheet.tex")


def test_latex_compiles_whatever_the_labels(tmp_path):
    written = learn.handout(awkward_trace(), "latex", solution=True)
    assert "L$_{3}$ = " in written
    assert_fits(written, tmp_path)


def test_every_solution_stays_on_the_page_with_long_names(tmp_path):
    names = ["free-range eggs", "semi-skimmed milk, 2 pints", '12" pizza', "W" * 60, "rye bread"]
    data = [[names[int(item[1]) - 1] for item in basket] for basket in Lesson.of().baskets] * 2
    bodies = []
    for topic in PRACTISED:
        lesson = Lesson(data, topic, count=4)
        written = learn.handout(lesson.trace(), "latex", solution=True, focus=lesson.focus)
        assert written.count(r"\endhead") == written.count(r"\begin{longtable}") > 1
        preamble, body = written.removesuffix("\\end{document}\n").split(r"\begin{document}")
        bodies.append(body)
    assert_fits("".join([preamble, r"\begin{document}", *bodies, r"\end{document}"]), tmp_path)


def test_allelectronics_as_the_lattice_spells_it():
    trace = Lesson.of().trace()
    assert explained(trace, "L₂", "I1 I2, I1 I3, I1 I5, I2 I3, I2 I4, I2 I5") == {}
    assert explained(trace, "L₂", "I1 I2 I1 I3 I1 I5 I2 I3 I2 I4 I2 I5") == {}
    assert [*explained(trace, "L₂", "I1 I2, I1 I3, I1 I4, I1 I5, I2 I3, I2 I4")] == [
        "I1 I4",
        "I2 I5",
    ]
    assert explained(trace, "L₁", "L1 = I1(6) I2(7) I3(6) I4(2) I5(2).") == {}
    assert explained(trace, "C₄", "Ø") == explained(trace, "C₄", "C4 = ∅.") == {}


def test_a_number_after_a_brace_is_a_count_even_if_it_is_an_item():
    assert parse_answer("{1,3} 2, {2,5} 3", [1, 2, 3, 5], 2) == {(1, 3): 2, (2, 5): 3}
    assert parse_answer("L1 = 1(2) 2(3)", [1, 2, 3], 1) == {(1,): 2, (2,): 3}
    assert parse_answer("(1) (2)", [1, 2, 3], 1) == {(1,): None, (2,): None}
    assert parse_answer("{A, B: 1}, {A: 2}", "AB", 0) == {("A", "B"): 1, ("A",): 2}


@pytest.mark.parametrize(
    "typed",
    [
        "",
        " ",
        "I1 I2 I3",
        "I1 I2 I1 I4",
        "I1I2 I1I9",
        "I1 -> I2",
        "I1, I2, I3",
        ": 3",
        "I1I2:4 I1I2:3",
    ],
)
def test_what_cannot_be_read_is_not_marked(typed):
    with pytest.raises(minsup.InputError):
        explained(Lesson.of().trace(), "L₂", typed)


def spellings(question):
    """The right answer in each way that the hints and the books write it."""
    yield question.solution
    yield question.solution + "."
    answer, values = question.answer, question.values
    if question.form == "number":
        value = float(values[answer[0]])
        yield from (f"{value:.2f}", f"{value:.1%}", f"{question.solution} = {value:.0%}")
    elif not answer:
        yield from ("none", "Ø", "{}")
    elif question.form == "rules":
        for inside, arrow, between in [("", "->", " "), (", ", " => ", "; "), (" ", " → ", ", ")]:
            yield between.join(arrow.join(map(inside.join, sides)) for sides in answer)
    else:
        forms = ["{}:{}", "{}({})", "{{{}}} {}", "{{{}: {}}}"] if values else []
        forms += [] if question.needs_values else ["{}", "{{{}}}"]
        for form in forms:
            for inside, between in [("", " "), (" ", ", "), (",", " "), (", ", "; "), (" ", "\n")]:
                if question.labels and form[:2] == "{{" and "}} " in form and between == " ":
                    continue  # in `{1} 2 {3} 4`, a count could as well be a bucket
                typed = between.join(form.format(inside.join(s), values.get(s)) for s in answer)
                yield from (typed, f"{question.letter or 'answer'}{question.k} = {typed}")


@pytest.mark.parametrize("topic", PRACTISED)
@pytest.mark.parametrize(("seed", "n_items"), [(1, 5), (2, 4), (3, 7)])
def test_an_exercises_own_solution_is_right_in_every_spelling(topic, seed, n_items):
    lesson = made_up(Lesson.for_exercises(topic, n_items), seed, n_items)
    trace = lesson.trace()
    questions = learn.questions(trace, lesson.focus)
    assert len(questions) > 2
    for question in questions:
        for typed in spellings(question):
            assert learn.check(trace, question, typed) == [], (question.name, typed)
        wrong = "9/7" if question.form == "number" else "none"
        assert len(learn.check(trace, question, wrong)) == len(question.answer)


@pytest.mark.parametrize("topic", PRACTISED)
def test_every_extra_itemset_gets_a_reason(topic):
    lesson = made_up(Lesson.for_exercises(topic, 5), 1, 5)
    trace = lesson.trace()
    for question in learn.questions(trace, lesson.focus):
        if question.form == "itemsets":
            every = [s for k in range(1, 6) for s in combinations("ABCDE", k)]
            typed = " ".join(f"{''.join(itemset)}:99" for itemset in every)
            mistakes = learn.check(trace, question, typed)
            assert len(mistakes) == 31
            assert sum(mistake.kind == "count" for mistake in mistakes) == len(question.answer)
            assert all(mistake.why.endswith(".") for mistake in mistakes)


@pytest.mark.parametrize("topic", PRACTISED)
@pytest.mark.parametrize(
    ("typed", "count"),
    [
        ("1 2 12\n1 2\n2 12\n1 12 3\n1 2 12", 2),
        ("a b\nb", 3),
        ("a\na", 1),
        ('L1, 12" pizza, salt and pepper\nL1, none, a:b\n12" pizza, a:b, L1\nnone, "x, y", a:b', 1),
    ],
)
def test_any_baskets_make_an_exercise_whose_solution_is_right(topic, typed, count):
    lesson = Lesson(typed, topic, count)
    trace = lesson.trace()
    assert "Solution" in learn.handout(trace, solution=True, focus=lesson.focus)
    for question in learn.questions(trace, lesson.focus):
        assert learn.check(trace, question, question.solution) == [], question


def answers(topic, example=""):
    lesson = Lesson.of(example, topic)
    return {q.name: q.solution for q in learn.questions(lesson.trace(), lesson.focus)}


def test_the_answers_on_allelectronics_are_hans():
    found = answers("fpgrowth")
    assert found["Order"] == "I2: 7, I1: 6, I3: 6, I4: 2, I5: 2"
    assert found["Base of I5"] == "{I2, I1}: 1, {I2, I1, I3}: 1"
    assert found["Conditional tree of I4"] == "{I2}: 2"
    assert answers("eclat")["List of {I1, I3, I2}"] == "T8, T9"
    assert (
        answers("closed")["Maximal itemsets"] == "{c, e}: 2, {d, e}: 2, {a, b, c}: 2, {a, c, d}: 2"
    )
    assert answers("rules")["Pruned"] == "{I2} → {I1, I5}; {I1} → {I2, I5}"


def test_mistakes_in_a_tree_an_order_and_rules_are_explained():
    tree = Lesson.of().trace("fpgrowth")
    assert explained(tree, "Base of I5", "I2I1:4, I2I1I3:1") == {
        "I2 I1": ("count", "It leads to a node of I5 with count 1, and takes that node’s count.")
    }
    assert explained(tree, "Order", "I1 I2 I3 I4 I5")["I2"][0] == "order"
    with pytest.raises(minsup.InputError, match="Give the count of"):
        explained(tree, "Base of I5", "I2I1, I2I1I3")
    trace = Lesson.of().trace()
    question = learn.questions(trace, "rules")[1]
    (mistake,) = learn.check(trace, question, "I1 I2 -> I5, I1 I5 -> I2, I2 I5 -> I1: 100%")
    assert mistake.why.endswith("The confidence is 2/4 = 50%, which is below 70%.")


@pytest.mark.parametrize("function", ["mix", "ascii", "order", "product", "2x+3y+4"])
def test_a_hash_exercise_can_be_solved_from_its_sheet(function):
    baskets, count = learn.exercise(1, topic="hash")
    trace = minsup.trace(baskets, min_count=count, engine=f"hash:buckets=11,function={function}")
    sheet = learn.handout(trace)
    keys = {item: int(key) for item, key in re.findall(r"([A-E]) = (\d+)", sheet)}
    formula = re.search(r"into bucket (.*? mod \d+)", sheet)[1]
    formula = re.sub(r"(\d)([xy])", r"\1*\2", formula).replace("×", "*").replace("mod", "%")
    counts = [0] * 11
    for row in re.findall(r"\| T\d+ \| (.*) \|", sheet):
        for x, y in combinations(row.split(", "), 2):
            counts[eval(formula, {"x": keys[x], "y": keys[y]})] += 1
    assert counts == learn.hash_table(trace).counts


def test_a_class_set_has_a_different_variant_for_each_student_and_their_solutions(tmp_path):
    files = learn.class_set(12, "fpgrowth", "latex", seed=3, n_items=4)
    variants = [files[f"variant-{number:02}.tex"] for number in range(3, 15)]
    assert len(files) == 14
    assert len({tuple(re.findall(r"T\d & .*", variant)) for variant in variants}) == 12
    assert not any("Solution" in variant for variant in [*variants, files["variants.tex"]])
    assert re.findall(r"Variant (\d+)", files["solutions.tex"]) == [str(n) for n in range(3, 15)]
    baskets, _ = learn.exercise(14, 4, "fpgrowth")
    assert f"T1 & {', '.join(baskets[0])} " in variants[-1]
    assert_fits(files["solutions.tex"], tmp_path)


def test_a_sheet_has_every_question_even_past_the_letter_z():
    trace = minsup.trace([["a", "b"]] * 25, min_count=25, engine="son:parts=25")
    written = learn.handout(trace, solution=True)
    assert all(question.prompt in written for question in learn.questions(trace))
    assert "Solution (bb): Frequent itemsets" in written
