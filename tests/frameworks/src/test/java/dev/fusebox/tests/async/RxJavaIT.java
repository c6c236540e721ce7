package dev.fusebox.tests.async;

import dev.fusebox.Observed;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

@Tag("async")
class RxJavaIT {
  private static Single<String> single(Work work) {
    CompletableFuture<String> run = work.start();
    return Single.fromCompletionStage(run).doOnDispose(() -> run.cancel(true));
  }

  private static CompletableFuture<String> future(Single<String> single) {
    return single.toCompletionStage().toCompletableFuture();
  }

  @Nested
  class OfSingle extends AsyncSuite {
    @Observed
    Single<String> fetch(Work work) {
      return single(work);
    }

    Single<String> spare(Work work, Throwable cause) {
      return single(work.after(cause));
    }

    @Override
    protected CompletableFuture<String> call(Work work) {
      return future(fetch(work));
    }
  }

  @Nested
  class OfMaybe extends AsyncSuite {
    @Observed
    Maybe<String> fetch(Work work) {
      return single(work).toMaybe();
    }

    Maybe<String> spare(Work work, Throwable cause) {
      return single(work.after(cause)).toMaybe();
    }

    @Override
    protected CompletableFuture<String> call(Work work) {
      return future(fetch(work).toSingle());
    }
  }

  @Nested
  class OfCompletable extends AsyncSuite {
    @Observed
    Completable fetch(Work work) {
      return single(work).ignoreElement();
    }

    Completable spare(Work work, Throwable cause) {
      return single(work.after(cause)).ignoreElement();
    }

    @Override
    protected CompletableFuture<String> call(Work work) {
      return future(fetch(work).toSingleDefault(Work.DONE));
    }
  }

  @Nested
  class OfFlowable extends StreamSuite {
    @Observed
    Flowable<String> fetch(Work work) {
      return single(work).toFlowable();
    }

    Flowable<String> spare(Work work, Throwable cause) {
      return single(work.after(cause)).toFlowable();
    }

    @Override
    protected CompletableFuture<String> call(Work work) {
      return future(fetch(work).singleOrError());
    }

    @Observed
    Flowable<Integer> numbers(Iterable<Integer> source) {
      return Flowable.fromIterable(source);
    }

    @Override
    protected List<Integer> take(int count, Iterable<Integer> source) {
      return numbers(source).take(count).toList().blockingGet();
    }
  }

  @Nested
  class OfObservable extends StreamSuite {
    @Observed
    Observable<String> fetch(Work work) {
      return single(work).toObservable();
    }

    Observable<String> spare(Work work, Throwable cause) {
      return single(work.after(cause)).toObservable();
    }

    @Override
    protected CompletableFuture<String> call(Work work) {
      return future(fetch(work).singleOrError());
    }

    @Observed
    Observable<Integer> numbers(Iterable<Integer> source) {
      return Observable.fromIterable(source);
    }

    @Override
    protected List<Integer> take(int count, Iterable<Integer> source) {
      return numbers(source).take(count).toList().blockingGet();
    }
  }
}
