package dev.fusebox.lab.report;

/**
 * The banner at the top of a report.
 *
 * @param label a word or two, such as "Passed"
 * @param summary a sentence or two on why
 */
public record Verdict(Tone tone, String label, String summary) {}
