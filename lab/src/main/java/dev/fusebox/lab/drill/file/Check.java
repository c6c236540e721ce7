package dev.fusebox.lab.drill.file;

import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.load.LoadResult;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One line of an expectation.
 *
 * @param claim what it expects, in a few words
 * @param answerTest if it is about single answers, what each must be like
 */
record Check(
    String claim,
    Function<Evidence, Reading> read,
    Function<Evidence, Criterion.Diagnosis> why,
    @Nullable Predicate<LoadResult> answerTest) {}
