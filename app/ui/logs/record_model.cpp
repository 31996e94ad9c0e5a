#include "ui/logs/record_model.h"

#include "ui/common/widgets.h"

#include <QDateTime>
#include <QFileInfo>

namespace mendbench::ui {
namespace {

Look lookOfRow(const logs::Row& row)
{
    return row.verdict == schema::Verdict::Valid && row.hasExpected
               ? lookOf(repair::Outcome::Valid, static_cast<bool>(row.right))
               : lookOf(row.verdict, row.cutOff);
}

/// The value at fault, to follow the title of its group.
QString foundIn(const logs::Record& record, const repair::CompiledRecipe& recipe)
{
    // Rules run in another program, which the window must not wait for.
    const auto problems = schema::judge(record.output, {recipe.contractFor(record).schema}).problems;
    return problems.empty() || problems[0].found.empty() ? QString() : ", " + oneLine(problems[0].found, 40);
}

QString differencesText(const logs::Record& record, const repair::Recipe& recipe)
{
    const json::Document output(record.output);
    const auto differences = output.ok() ? repair::differencesFrom(record.expected, output.root(), recipe.ignored)
                                         : std::vector<repair::Difference>();
    return differences.empty() ? QString() : oneLine(differences[0].describe());
}

} // namespace

QString timeText(uint32_t seconds, const QString& format)
{
    return seconds == 0 ? QString() : QDateTime::fromSecsSinceEpoch(seconds).toUTC().toString(format);
}

void RecordModel::setView(ViewPtr view, std::vector<std::string> fields)
{
    beginResetModel();
    m_view = std::move(view);
    m_fields = std::move(fields);
    m_problems.clear();
    endResetModel();
}

void RecordModel::replaceView(ViewPtr view)
{
    m_view = std::move(view);
    if (rowCount() > 0 && !m_fields.empty())
        emit dataChanged(index(0, ColumnCount), index(rowCount() - 1, columnCount() - 1));
}

int RecordModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_view ? 0 : static_cast<int>(m_view->rows.size());
}

int RecordModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount + static_cast<int>(m_fields.size());
}

std::string RecordModel::fieldOf(int column) const
{
    return column >= ColumnCount ? m_fields[column - ColumnCount]
                                 : std::string(column == Model ? logs::modelField : "");
}

QString RecordModel::text(uint32_t number, int column) const
{
    const logs::Index& index = *m_view->index;
    const logs::Row& row = index.rows[number];
    if (column >= ColumnCount) {
        const logs::Column* values = m_view->survey ? m_view->survey->find(fieldOf(column)) : nullptr;
        const logs::Column::Code code = values ? values->codeAt(number) : 0;
        return code == 0 ? QString()
                         : oneLine(code == logs::Column::overflow ? valueAt(index, number, values->field)
                                                                  : values->label(code));
    }
    switch (column) {
    case Line:
        return index.log.size() > 1
                   ? QString("%1:%2").arg(QFileInfo(index.log[row.file]->path()).fileName()).arg(row.line)
                   : QString::number(row.line);
    case Id:
        return oneLine(index.id(number));
    case Verdict:
        return lookOfRow(row).name;
    case Model:
        return oneLine(index.models[row.model]);
    case Time:
        return timeText(row.time);
    case Tokens:
        return row.outputTokens < 0 ? QString() : QString::number(row.outputTokens);
    default:
        break;
    }
    if (!m_problems.contains(number)) {
        constexpr size_t mostNamed = 3;
        constexpr uint32_t longestRead = 1 << 20;
        QStringList parts;
        for (const logs::Tally::GroupId group :
             index.groups(number).first(std::min(index.groups(number).size(), mostNamed)))
            parts << oneLine(index.tally.groups()[group].title());
        if (row.verdict == schema::Verdict::Semantic && parts.size() == 1 && row.size < longestRead / 16)
            parts[0] += foundIn(index.record(number), index.recipe);
        if (row.verdict == schema::Verdict::Error)
            parts
                << (row.size < longestRead
                        ? oneLine(
                              logs::RecordJudge(index.recipe).judge(index.record(number), schema::Detail::Groups).error)
                        : tr("Select the record to see why."));
        if (row.verdict == schema::Verdict::Valid && row.hasExpected && !row.right && row.size < longestRead)
            parts << differencesText(index.record(number), *index.recipe);
        m_problems.insert(number, new QString(parts.join("; ")));
    }
    return *m_problems[number];
}

QVariant RecordModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const uint32_t number = m_view->rows[index.row()];
    if (role == Qt::DisplayRole)
        return text(number, index.column());
    if (role == Qt::ToolTipRole)
        return plainTooltip(text(number, index.column()));
    if (const logs::Row& row = m_view->index->rows[number]; role == Qt::DecorationRole && index.column() == Verdict)
        return lookOfRow(row).icon();
    return {};
}

QVariant RecordModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    if (section >= ColumnCount)
        return oneLine(fieldOf(section));
    return QStringList{tr("Line"),  tr("Id"),         tr("Verdict"),   tr("Problem"),
                       tr("Model"), tr("Time (UTC)"), tr("Tokens out")}
        .value(section);
}

} // namespace mendbench::ui
