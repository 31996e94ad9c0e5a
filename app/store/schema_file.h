#pragma once

#include <QString>

#include <optional>
#include <stop_token>

/// Where a schema comes from: a file of JSON or YAML, or a type in a Python file, written "models.py:Ticket".
namespace mendbench::store {

/// Reading it runs the file, so it needs the user's word.
struct PythonType {
    QString file;
    QString name;

    /// Nothing if the path is a plain file's.
    static std::optional<PythonType> at(const QString& path);
    QString path() const { return file + ':' + name; }
};

/// The path without any type's name.
QString fileOfSchema(const QString& path);
/// The schema as JSON text. Throws std::runtime_error.
std::string readSchemaFile(const QString& path, const std::stop_token& stop = {});

/// The classes that a Python file defines at its top level. Runs none of it.
QStringList classesIn(const QString& pythonFile);
/// The first of: $MENDBENCH_PYTHON, the one that the user chose for this file, the active virtual environment, a
/// `.venv` or `venv` in the file's checkout, and `python3`.
QString interpreterFor(const QString& pythonFile);
/// It is kept with the user's own data, so that no workspace can name a program to run.
void rememberInterpreter(const QString& pythonFile, const QString& interpreter);

} // namespace mendbench::store
