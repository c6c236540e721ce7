package dev.fusebox.lab.report.render;

import dev.fusebox.lab.report.BarChart;
import dev.fusebox.lab.report.Block;
import dev.fusebox.lab.report.LineChart;
import dev.fusebox.lab.report.Table;

/** One rendering of each kind of block. */
interface Renderer<T> {
  T heading(Block.Heading heading);

  T paragraph(Block.Paragraph paragraph);

  T items(Block.Items items);

  T facts(Block.Facts facts);

  default T figures(Block.Figures figures) {
    return facts(new Block.Facts(figures.facts()));
  }

  T code(Block.Code code);

  T table(Table table);

  T lineChart(LineChart chart);

  T barChart(BarChart chart);

  default T block(Block block) {
    if (block instanceof Block.Heading heading) {
      return heading(heading);
    } else if (block instanceof Block.Paragraph paragraph) {
      return paragraph(paragraph);
    } else if (block instanceof Block.Items items) {
      return items(items);
    } else if (block instanceof Block.Facts facts) {
      return facts(facts);
    } else if (block instanceof Block.Figures figures) {
      return figures(figures);
    } else if (block instanceof Block.Code code) {
      return code(code);
    } else if (block instanceof Table table) {
      return table(table);
    } else if (block instanceof LineChart chart) {
      return lineChart(chart);
    }
    return barChart((BarChart) block);
  }
}
