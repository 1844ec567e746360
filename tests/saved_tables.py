"""Writing and loading the tables of the tests about files."""

import zipfile

import openpyxl

from benchtrial.datasets.loading import Needs, load_dataset
from benchtrial.protocol.sections import DatasetFile


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def open_document(path, rows):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:body><table:table table:name="s">{rows}</table:table></office:body>'
        )
    return path


def load(source, **keys):
    entry = DatasetFile(file=source, **{"target": "y"} | keys)
    return load_dataset("table", source, entry, Needs(leave_out_ids=True, examine=True))


def found(dataset, code):
    return [one for one in dataset.notices if one.code == code]
