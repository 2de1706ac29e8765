from regviz.cli import main
from regviz.view import launch as launching
from regviz.view.dialogs.import_table import ImportDialog


def test_options_apply_alike_when_the_window_has_to_ask_for_the_columns(launch, monkeypatch, tmp_path):
    table = tmp_path / "many.csv"
    table.write_text("a,b,c\n" + "".join(f"{i * 7 % 11},{i * i % 5},{i * 7 % 11 + i % 3}\n" for i in range(11)))
    windows = []
    monkeypatch.setattr(launching, "open_window", lambda scene, *_, **__: windows.append(launch(scene)) or windows[-1])
    monkeypatch.setattr(launching, "run", lambda window, first=id: first(window))
    monkeypatch.setattr(ImportDialog, "exec", lambda _: 1)
    monkeypatch.setattr(ImportDialog, "choices", lambda _: windows[0].store.scene.data.source.choices)
    options = [str(table), "--degree", "2", "--penalty", "l1"]
    assert main([*options, "--x", "a", "--y", "c"]) == main(options) == 0
    assert windows[1].store.scene == windows[0].store.scene
    assert main([*options, "--test", str(table)]) == 2
