"""Nested loot from a sheet, through the commands."""
import csv
import io
import json

import pytest
import xarray as xr

SHEET = """monster,name,ref,rate,weight,value
rat,tail,,1/2,,4
rat,,gems,1/10,,
ogre,club,,1/4,,100
ogre,,gems,2 x 1/2,,
gems,red ruby,,,1,1000
gems,Nothing,,,3,
"""
CONFIG = """[model]
kind = "loot"
drops = "independent"
items = { table = "drops.csv", columns = { table = "monster", ref = "ref" } }

[analysis]
metrics = ["rate_value", "yield", "drop_chance"]
"""


@pytest.fixture
def config(tmp_path):
    (tmp_path / "drops.csv").write_text(SHEET)
    (tmp_path / "loot.toml").write_text(CONFIG)
    return tmp_path / "loot.toml"


def test_items_and_roots_have_text_labels(oddsmith, config):
    result = config.with_suffix(".h5")
    assert "`Nothing` is read as no drop" in oddsmith("run", config, "-o", result).stderr
    with xr.open_dataset(result, engine="h5netcdf") as data:
        assert list(data["item"].values) == ["tail", "club", "red ruby"]
        assert data["drop_chance"].sel(root="ogre", item="red ruby") == pytest.approx(15 / 64)
        assert data["yield"].sel(root="rat", item="club") == 0
        assert list(data["rate_value"].values) == pytest.approx([2 + 25, 25 + 250])
    shown = oddsmith("show", result, "--format", "csv", "--where", "yield[red ruby] > 0.1").stdout
    row, = csv.DictReader(io.StringIO(shown))
    assert row["root"] == "ogre" and float(row["yield[club]"]) == 0.25


def test_explain_has_the_tree_and_ranks_the_rates_of_the_sheet(oddsmith, config):
    found = json.loads(oddsmith("explain", config, "--format", "json").stdout)
    assert [table["name"] for table in found["tables"]] == ["rat", "gems"]
    assert {item["name"]: item["one_in"] for item in found["items"]} == pytest.approx(
        {"tail": 2, "red ruby": 40})
    assert any("1 in 40" in line for line in found["model"])
    changes = {one["name"]: one["change"] for one in found["sensitivity"]["parameters"]}
    assert changes["items[rat/gems].rate"] == pytest.approx(0.25)
    assert changes["items[tail].rate"] == pytest.approx(0.02)


def test_tune_finds_a_weight_of_the_sheet(oddsmith, config):
    config.write_text(CONFIG.replace("[analysis]", 'override = { "red ruby" = "w" }\n[analysis]')
                      + '[tune]\nvary = { w = { from = 0, to = 10 } }\n'
                      + 'target = { "drop_chance[red ruby]" = 0.05 }\n')
    found = json.loads(oddsmith("tune", config, "--format", "json").stdout)
    assert found["values"]["w"] == pytest.approx(3, rel=1e-5)


def test_a_value_that_is_no_number_costs_only_the_counter(oddsmith, tmp_path):
    (tmp_path / "drops.csv").write_text("name,rate,value\nsword,0.5,10\nquest key,1,ask Bob\n")
    config = tmp_path / "loot.toml"
    config.write_text('[model]\nkind = "loot"\ndrops = "independent"\nitems = "drops.csv"\n')
    assert "no `value` is read" in oddsmith("run", config).stderr
    assert "ask Bob" in oddsmith("check", config, "--set=metrics=rate_value", status=2).stderr
    (tmp_path / "drops.csv").write_text("name,rate,value\nsword,0.5,10\nquest key,1,Not sold\n")
    run = oddsmith("run", config, "--set=metrics=rate_value", "--format=json", "--force")
    assert json.loads(run.stdout)[0]["rate_value"] == 5 and "`Not sold`" in run.stderr


def test_the_report_shows_the_value_and_what_a_patch_did_to_each_item(oddsmith, config, tmp_path):
    oddsmith("run", config, "-o", tmp_path / "old.h5")
    (tmp_path / "drops.csv").write_text(SHEET.replace("rat,,gems,1/10", "rat,,gems,1/20"))
    oddsmith("run", config, "-o", tmp_path / "new.h5")
    oddsmith("report", tmp_path / "new.h5", "--against", tmp_path / "old.h5")
    page = (tmp_path / "new.html").read_text()
    assert "One turn is worth 14.5 on average" in page
    assert 'red ruby</td><td class="number">1 in 40</td><td class="number">1 in 80<' in page
    assert "1 of the 2 items changed" in page


def mean_of(oddsmith, config, *options):
    rows = json.loads(oddsmith("run", config, "--format", "json", "--force", *options).stdout)
    return [row["mean"] for row in rows]


@pytest.mark.parametrize("name", ["root", "want", "ungrouped", "override", "limit", "value",
                                  "yield", "nothing", "drop_chance", "item", "rate_value"])
def test_a_config_of_release_1_may_use_a_later_word_as_its_own_name(oddsmith, write, name):
    def config(need, rest=""):
        write("drops.csv", f"name,rate,need,value,ref\nsword,0.5,{need},7,wiki\n")
        return write("old.toml", '[model]\nkind = "loot"\ndrops = "exclusive"\n'
                                 f'items = "drops.csv"\n{rest}')

    declared = f"[params]\n{name} = 2\n"
    assert mean_of(oddsmith, config(name, declared)) == pytest.approx([4])
    assert mean_of(oddsmith, config(name, declared), f"--set={name}=3") == pytest.approx([6])
    assert mean_of(oddsmith, config(name), f"--set={name}=3") == pytest.approx([6])
    assert mean_of(oddsmith, config(name, f"[sweep]\n{name} = [1, 3]")) == pytest.approx([2, 6])
    assert mean_of(oddsmith, config(f"{name}[1]", f"[sweep]\n{name} = [[1, 2], [3, 4]]")
                   ) == pytest.approx([4, 8])
    aim = f"[tune]\nvary = {{ {name} = {{ from = 1, to = 9, step = 1 }} }}\ntarget.mean = 10"
    tuned = json.loads(oddsmith("tune", config(name, aim), "--format", "json").stdout)
    assert tuned["values"][name] == 5
    found = json.loads(oddsmith("explain", config(name, f"[sweep]\n{name} = [3]"),
                                "--format=json").stdout)["sensitivity"]["parameters"]
    assert {one["name"]: one["change"] for one in found}[name] == pytest.approx(0.06)


def test_a_wide_sheet_gives_each_table_its_draws_and_the_model_caps_every_root(oddsmith, write):
    write("classes.csv", "Class,Picks,NoDrop,Item1,Prob1,Item2,Prob2\n"
                         "imp,1,1,runes,1,,\nlord,3,0,runes,1,,\nrunes,1-2,0,El,1,Zod,1\n")
    config = write("classes.toml", """[model]
kind = "loot"
limit = 2
items.table = "classes.csv"
[model.items.columns]
table = "Class"
draws = "Picks"
name = "Item*"
ref = "Item*"
weight = "Prob*"
nothing = "NoDrop"
[analysis]
metrics = ["yield"]
""")
    rows = csv.DictReader(io.StringIO(oddsmith("run", config, "--format", "csv").stdout))
    assert {row["root"]: float(row["yield[Zod]"]) for row in rows} == pytest.approx(
        {"imp": 0.5 * 1.5 * 0.5, "lord": 2 * 0.5})
    write("classes.csv", "Class,Picks,NoDrop,Item1,Prob1\nimp,1,1,El,1\nimp,2,0,Zod,1\n")
    assert "another `draws`" in oddsmith("check", config, status=2).stderr


@pytest.mark.parametrize("key", ["need", "value"])
def test_a_bad_value_of_an_item_with_a_long_name_is_refused(oddsmith, write, key):
    config = write("bad.toml", f"""
        [model]
        kind = "loot"
        drops = "independent"
        items = [{{ name = "the sword of a thousand truths", rate = "10%", {key} = "oops(" }}]""")
    assert "no function `oops`" in oddsmith("check", config, status=2).stderr
