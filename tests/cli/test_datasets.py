from tests.support import run_cli


def test_a_blank_line_parts_the_list_from_its_notes():
    run = run_cli("datasets")
    assert "supermarket" in run.stdout
    assert run.stderr.startswith("\nDownloads go to ")
