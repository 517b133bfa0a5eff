#include <algorithm>
#include <ostream>

#include "report/document/alignment.hpp"

namespace pqscan::report {
namespace {

constexpr std::size_t screen_width = 120;
constexpr std::size_t column_gap = 3;

using Lines = std::vector<std::string>;

void put_line(std::ostream& out, const std::string& line) {
    out << std::string_view{line}.substr(0, line.find_last_not_of(' ') + 1) << '\n';
}

/// Fills lines with pieces that are not to be broken.
Lines flow(const std::vector<std::string>& pieces, std::size_t width) {
    Lines lines;
    for (const auto& piece : pieces) {
        if (!lines.empty() && width_of(lines.back()) + 1 + width_of(piece) <= width) {
            lines.back() += " " + piece;
        } else {
            lines.push_back(piece);
        }
    }
    return lines;
}

Lines wrap(const std::string& text, std::size_t width) {
    return width_of(text) <= width ? Lines{text} : flow(split(text, " "), width);
}

void put_paragraph(std::ostream& out, const std::string& text) {
    for (const auto& line : wrap(text, screen_width)) put_line(out, line);
}

/// The items down each column in turn, in the fewest lines; none if even one column is too wide.
Lines in_columns(const std::vector<Text>& items, std::size_t width) {
    for (std::size_t height = 1; height <= items.size(); ++height) {
        Lines lines(height);
        std::size_t used = 0;
        for (std::size_t first = 0; first < items.size() && used <= width; first += height) {
            const std::size_t start = first == 0 ? 0 : used + column_gap + 1;
            for (std::size_t row = 0; row < height && first + row < items.size(); ++row) {
                lines[row] = pad_right(lines[row], start) + items[first + row].plain;
                used = std::max(used, width_of(lines[row]));
            }
        }
        if (used <= width) return lines;
    }
    return {};
}

Lines note_lines(const Note& note, std::size_t width) {
    Lines lines;
    if (note.layout == Note::Layout::columns) lines = in_columns(note.items, width);
    if (!lines.empty()) return lines;
    if (note.layout == Note::Layout::list) {
        for (const auto& item : note.items) {
            for (const auto& line : wrap(item.plain + (&item == &note.items.back() ? "" : ","), width))
                lines.push_back(line);
        }
        return flow(lines, width);
    }
    for (const auto& item : note.items) {
        const Lines wrapped = wrap(item.plain, width - 2);
        for (const auto& line : wrapped) lines.push_back((&line == wrapped.data() ? "" : "  ") + line);
    }
    return lines;
}

void put_notes(std::ostream& out, const std::vector<Note>& notes) {
    std::size_t indent = 0;
    for (const auto& note : notes) {
        if (!note.items.empty()) indent = std::max(indent, width_of(note.label.plain) + 2);
    }
    if (indent > 0) out << '\n';
    for (const auto& note : notes) {
        std::string label = note.label.plain;
        for (const auto& line : note_lines(note, screen_width - indent)) {
            put_line(out, pad_right(label, indent) + line);
            label.clear();
        }
    }
}

void put_table(std::ostream& out, const Table& table) {
    std::vector<Lines> columns;
    std::vector<std::size_t> widths;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        columns.push_back(align_column(table, column));
        widths.push_back(width_of(columns.back().front()));
    }
    // A narrower gap is better than a split table.
    std::size_t gap = column_gap;
    const auto pieces_with = [&](std::size_t between) {
        auto spaced = widths;
        for (auto& width : spaced) width += between;
        return split_columns(spaced, table.keys, screen_width + between);
    };
    if (pieces_with(gap - 1).size() < pieces_with(gap).size()) --gap;

    const auto pieces = pieces_with(gap);
    for (const auto& piece : pieces) {
        out << '\n';
        put_paragraph(out, table.caption.plain + (&piece == pieces.data() ? "" : " (continued)"));
        for (std::size_t row = 0; row <= table.rows.size(); ++row) {
            std::string line;
            for (const std::size_t column : piece)
                line += std::string(line.empty() ? 0 : gap, ' ') + columns[column][row];
            put_line(out, line);
            if (row > 0) continue;
            for (std::size_t count = width_of(line); count > 0; --count) out << "─";
            out << '\n';
        }
    }
}

}  // namespace

void render_text(std::ostream& out, const Document& document) {
    put_paragraph(out, document.title.plain);
    put_paragraph(out, document.subtitle.plain);
    put_notes(out, document.opening);
    for (const auto& table : document.tables) {
        if (!table.rows.empty()) put_table(out, table);
    }
    put_notes(out, document.closing);
}

}  // namespace pqscan::report
