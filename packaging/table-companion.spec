# The PyInstaller recipe for Linux, macOS and Windows. bundle.py makes the icon and runs it.
import re
import sys
from importlib import metadata
from pathlib import Path

sys.path.insert(0, SPECPATH)
from notices import notices

root = Path(SPECPATH).parent
build = root / "build"
analysis = Analysis(
    [str(root / "companion" / "__main__.py")],
    pathex=[str(root)],
    datas=[(str(root / "resources"), "companion/_resources"), (str(root / "docs"), "companion/_docs")],
    excludes=["tkinter", "PySide6.QtTest", "PySide6.QtDBus", "pyqtgraph.examples", "pyqtgraph.opengl"]
    # Optional imports of our libraries, which a developer's environment happens to satisfy.
    + ["hypothesis", "mypy", "psutil", "pygments", "pytest", "readline", "rich", "setuptools", "yaml"],
)

# Plugins that a desktop app with no translations, documents or TLS never loads, and the libraries that only they need.
UNUSED = re.compile(
    r"translations[\\/]|plugins[\\/](egldeviceintegrations|generic|tls|networkinformation)[\\/]"
    r"|q(eglfs|linuxfb|minimal|minimalegl|vkkhrdisplay|vnc|gtk3|pdf|tiff|webp|tga|wbmp|tvirtualkeyboardplugin)\."
    r"|Qt6?(EglFS|EglFs|Pdf|Qml|Quick|VirtualKeyboard)"
    r"|lib(gtk|gdk|atk|atspi|cairo|pango|epoxy|pixman|thai|datrie|fribidi|harfbuzz|graphite|jpeg|gio-|gobject|mount|blkid)"
)
binaries = [entry for entry in analysis.binaries if not UNUSED.search(entry[0])]
datas = [entry for entry in analysis.datas if not UNUSED.search(entry[0])]
(build / "THIRD-PARTY-NOTICES.txt").write_text(notices(source for _, source, _ in binaries), "utf-8")
datas.append(("THIRD-PARTY-NOTICES.txt", str(build / "THIRD-PARTY-NOTICES.txt"), "DATA"))

icon = {"win32": str(build / "icon.ico"), "darwin": str(build / "icon.icns")}.get(sys.platform)
archive = PYZ(analysis.pure)
# Windows and macOS tell console programs from windowed ones, so they get one of each.
programs = {"table-companion": True} | ({} if sys.platform == "linux" else {"Table Companion": False})
folder = COLLECT(
    *(EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon) for name, console in programs.items()),
    binaries,
    datas,
    name="table-companion",
)
if sys.platform == "darwin":
    version = metadata.version("table-companion")
    BUNDLE(
        folder,
        name="Table Companion.app",
        icon=icon,
        bundle_identifier="app.table-companion",
        version=version,
        info_plist={
            "CFBundleExecutable": "Table Companion",
            "CFBundleVersion": version,
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": "14.0",
            "NSHighResolutionCapable": True,
            "NSLocalNetworkUsageDescription": "Players roll from their phones over this network.",
        },
    )
