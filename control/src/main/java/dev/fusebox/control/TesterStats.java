package dev.fusebox.control;

import java.util.List;

/**
 * The requests that carry the header of a held fault, or of a {@link TesterLease}.
 *
 * @param recovering whether its faults have ended, and it lasts only until its guards are well
 * @param targets those that its requests have called, as {@link Instance#seenBy} gives them
 */
public record TesterStats(TesterHeader header, boolean recovering, List<TargetStats> targets) {}
