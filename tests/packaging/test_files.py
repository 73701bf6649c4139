"""Each file for packagers, checked by its usual tool."""

import os
import subprocess
import sysconfig

import pytest

from scripts.reference import ROOT
from tests.support.servers import program
from trayagg import __version__

PACKAGING = ROOT / "packaging"
METAINFO = PACKAGING / "org.example.trayagg.metainfo.xml"
PROGRAMS = sysconfig.get_path("scripts")


@pytest.fixture
def output(tmp_path):
    def output(name, *arguments):
        """Both streams, of a run that has succeeded."""
        env = {"PATH": f"{PROGRAMS}:{os.environ['PATH']}", "LANG": "C.UTF-8"}
        env |= dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(tmp_path))
        command = [program(name), *arguments]
        done = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, timeout=120)
        assert done.returncode == 0, done
        return (done.stdout + done.stderr).decode()

    return output


def test_desktop_entry(output):
    assert output("desktop-file-validate", "resources/trayagg.desktop") == ""


def test_appstream(output):
    output("appstreamcli", "validate", "--no-net", METAINFO)
    assert f'<release version="{__version__}"' in METAINFO.read_text()


def test_systemd_unit(output, tmp_path):
    unit = tmp_path / "trayagg.service"
    unit.write_text((PACKAGING / unit.name).read_text().replace("/usr/bin", PROGRAMS))
    # Complaints about the file name its path; those about this machine do not.
    assert str(unit) not in output("systemd-analyze", "--user", "--man=no", "verify", unit)


def test_man_page(output):
    shown = output("man", "--warnings", "-l", PACKAGING / "trayagg.1")
    assert "--no-tray" in shown and "warning:" not in shown


def test_shell_scripts(output):
    scripts = "scripts/run", "scripts/test", "scripts/set-up.sh", ".ci/run", "packaging/check-wheel"
    output("shellcheck", "-x", *scripts, "packaging/deb/build")


def test_bash_completes(output):
    script = """
        source packaging/completions/trayagg.bash
        COMP_WORDS=(trayagg history --un) COMP_CWORD=2
        _trayagg_completion trayagg
        echo "${COMPREPLY[@]}"
    """
    assert output("bash", "-c", script) == "--unread\n"


def test_fish_completes(output):
    script = "source packaging/completions/trayagg.fish; complete -C 'trayagg autostart o'"
    assert output("fish", "--no-config", "-c", script).split() == ["off", "on"]


def test_zsh_completes_at_the_first_tab(output):
    script = r"""
        zmodload zsh/zpty
        zpty shell zsh -f -i
        zpty -w shell 'fpath=(packaging/completions $fpath); autoload compinit; compinit -uD'
        zpty -w shell $'trayagg history --un\t\C-aecho RESULT \C-e\nexit'
        zpty -r shell
    """
    assert "RESULT trayagg history --unread\r\n" in output("zsh", "-fc", script)
