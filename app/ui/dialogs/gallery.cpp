#include "ui/dialogs/gallery.h"

#include "store/folders.h"
#include "ui/common/questions.h"
#include "ui/common/widgets.h"

#include <QAction>
#include <QDir>
#include <QGridLayout>
#include <QKeyEvent>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>
#include <QTimer>

namespace mendbench::ui {
namespace {

QStringList filesIn(const QString& folder)
{
    QStringList paths;
    for (const QFileInfo& file : QDir(folder).entryInfoList({"*.json"}, QDir::Files, QDir::Name))
        paths << file.filePath();
    return paths;
}

/// The number of the first layer that it fails, and 3 if it is valid.
size_t groupOf(const store::SavedRun& example)
{
    return (std::to_underlying(example.replay().steps()[0].judgement.verdict) + 3U) % 4;
}

/// The output on one line, from a little before its first problem.
QString glimpseOf(const store::SavedRun& example)
{
    constexpr size_t lead = 16;
    const std::string& output = example.subject.output;
    const repair::Run run = example.replay();
    const auto& problems = run.steps()[0].judgement.problems;
    size_t start = problems.empty() || problems[0].span.start < 2 * lead ? 0 : problems[0].span.start - lead;
    while (json::isContinuationByte(json::byteAt(output, start)))
        ++start;
    // The mark keeps a right-to-left value from turning the whole line round.
    return QChar(0x200E) + QString(start > 0 ? "…" : "") +
           toQString(std::string_view(output).substr(start, 200)).simplified();
}

/// A button that holds wrapped text.
class Card final : public QPushButton {
public:
    explicit Card(const store::SavedRun& example)
    {
        const auto call = std::ranges::find(example.turns, repair::Source::Call, &repair::Turn::source);
        const QString source = call == example.turns.end() ? Gallery::tr("No model needed")
                               : call->reply.model == "scripted"
                                   ? Gallery::tr("Scripted replies")
                                   : Gallery::tr("Recorded from %1").arg(toQString(call->reply.model));
        QLabel* title = label(toQString(example.title), "heading");
        QLabel* text = label(toQString(example.explanation));
        QLabel* glimpse = clippedLabel("muted");
        glimpse->setText(glimpseOf(example));
        glimpse->setFont(codeFont());
        title->setWordWrap(true);
        text->setWordWrap(true);
        named(this, title->text(), "example");
        setAccessibleDescription(text->text());
        setAutoDefault(true);
        setCursor(Qt::PointingHandCursor);
        setLayout(column({title, glimpse, text, {}, note(source)}, tightGap));
        layout()->setContentsMargins(gap + tightGap, gap, gap + tightGap, gap);
        QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Minimum);
        policy.setHeightForWidth(true);
        setSizePolicy(policy);
    }

    QSize sizeHint() const override { return layout()->minimumSize(); }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void focusInEvent(QFocusEvent* event) override
    {
        QPushButton::focusInEvent(event);
        if (event->reason() != Qt::MouseFocusReason)
            window()->findChild<QScrollArea*>()->ensureWidgetVisible(this, 0, 2 * wideGap);
    }

    /// Up and Down go to the nearest card that way, and Home and End to the farthest.
    void keyPressEvent(QKeyEvent* event) override
    {
        const bool up = event->key() == Qt::Key_Up || event->key() == Qt::Key_Home;
        const bool farthest = event->key() == Qt::Key_Home || event->key() == Qt::Key_End;
        if (!up && !farthest && event->key() != Qt::Key_Down)
            return QPushButton::keyPressEvent(event);
        QList<QWidget*> cards = parentWidget()->findChildren<QWidget*>("example");
        cards.removeIf(
            [&](const QWidget* card) { return card->isHidden() || (up ? card->y() >= y() : card->y() <= y()); });
        const auto distance = [&](const QWidget* card) {
            return std::pair(std::abs(card->y() - y()) * (farthest ? -1 : 1), std::abs(card->x() - x()));
        };
        if (!cards.isEmpty())
            std::ranges::min(cards, {}, distance)->setFocus();
    }
};

} // namespace

QStringList Gallery::builtInPaths()
{
    return filesIn(":/examples");
}

store::SavedRun Gallery::load(const QString& path)
{
    return store::parseSavedRun(system::readTextFile(path, qint64{512} << 20), path);
}

store::SavedRun Gallery::adjacent(int direction)
{
    std::vector<store::SavedRun> examples;
    std::ranges::transform(builtInPaths(), std::back_inserter(examples), load);
    std::vector<std::pair<size_t, size_t>> order;
    order.reserve(examples.size());
    for (const store::SavedRun& example : examples)
        order.emplace_back(groupOf(example), order.size());
    for (const QString& path : filesIn(store::dataPath("examples/"))) {
        order.emplace_back(SIZE_MAX, order.size());
        examples.push_back(load(path));
    }
    std::ranges::sort(order);
    const std::string last = QSettings().value("lastExample").toString().toStdString();
    const auto current =
        std::ranges::find(order, last, [&](const auto& entry) { return examples[entry.second].title; });
    const size_t next =
        current == order.end() ? 0 : (current - order.begin() + order.size() + direction) % order.size();
    return examples[order[next].second];
}

void Gallery::saveAsOwn(const store::SavedRun& example)
{
    system::writeFile(store::dataPath("examples/" + store::History::newId() + ".json"), serialise(example));
}

Gallery::Gallery(Session& session, QWidget* parent)
    : QDialog(parent)
{
    constexpr int columns = 3;
    setWindowTitle(tr("Examples"));
    const auto titleOf = [](schema::Verdict layer, const QString& question) {
        return std::pair(lookOf(layer), lookOf(layer).name + ": " + question);
    };
    const std::array groups{titleOf(schema::Verdict::Syntax, tr("is it JSON?")),
                            titleOf(schema::Verdict::Shape, tr("are the right keys there?")),
                            titleOf(schema::Verdict::Semantic, tr("do the values obey the rules?")),
                            titleOf(schema::Verdict::Valid, tr("but is it true?")),
                            std::pair(Look{{}, "examples", Tone::Accent}, tr("Your own"))};
    std::array<std::vector<Card*>, groups.size()> cards;
    Card* focused = nullptr;
    for (const QString& path : builtInPaths() + filesIn(store::dataPath("examples/"))) {
        session.attempt([&] {
            const store::SavedRun example = load(path);
            auto* card = new Card(example);
            connect(card, &Card::clicked, this, [this, example] {
                accept();
                emit exampleChosen(example);
            });
            if (!focused || QSettings().value("lastExample") == toQString(example.title))
                focused = card;
            if (path.startsWith(':'))
                return cards[groupOf(example)].push_back(card);
            cards.back().push_back(card);
            card->setContextMenuPolicy(Qt::ActionsContextMenu);
            card->setToolTip(tr("Right-click, or press Delete, to delete it."));
            card->addAction(tr("Delete Example"), QKeySequence::Delete, card,
                            [this, card, path] {
                                if (askChoice(this, tr("Delete this example for good?"), {tr("Delete")}) == 0 &&
                                    QFile::remove(path))
                                    card->hide();
                            })
                ->setShortcutContext(Qt::WidgetShortcut);
        });
    }

    QBoxLayout* content = column({});
    for (size_t group = 0; group < groups.size(); ++group) {
        if (cards[group].empty())
            continue;
        QLabel* mark = label();
        mark->setPixmap(groups[group].first.icon().pixmap(QSize(wideGap, wideGap), devicePixelRatioF()));
        auto* grid = new QGridLayout;
        for (int i = 0; i < std::max<int>(columns, std::ssize(cards[group])); ++i) {
            grid->setColumnStretch(i % columns, 1);
            if (i < std::ssize(cards[group]))
                grid->addWidget(cards[group][i], i / columns, i % columns);
        }
        content->addLayout(row({mark, {label(groups[group].second, "heading"), 1}}));
        content->addLayout(grid);
        content->addSpacing(gap);
    }
    setLayout(column({scrolling(panel(content, wideGap))}));
    resize(1000, 640);
    QTimer::singleShot(0, focused, [focused] { focused->setFocus(); });
}

} // namespace mendbench::ui
