package dev.fusebox.lab.plan.model;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the data takes on disk, in decimal gigabytes.
 *
 * @param onDisk the online data with its logs and temporary space; backups are kept elsewhere
 */
public record Space(
    Figure raw,
    Figure online,
    @Nullable Figure backups,
    @Nullable Figure logs,
    @Nullable Figure temporary,
    Figure onDisk,
    @Nullable Figure capacity) {

  static Space of(Plan.Storage storage) {
    Figure raw =
        gigabytes(storage.recordsPerDay().times(storage.retention()).times(storage.recordSize()));
    Figure oneCopy = raw.times(Figure.ALL.plus(storage.index()));
    Figure online = oneCopy.times(storage.replicas()).result();
    Figure logs = storage.logs() == null ? null : gigabytes(storage.logs());
    Figure temporary = storage.temporary() == null ? null : gigabytes(storage.temporary());
    return new Space(
        raw,
        online,
        storage.backups() == null ? null : oneCopy.times(storage.backups()).result(),
        logs,
        temporary,
        Stream.concat(Stream.ofNullable(logs), Stream.ofNullable(temporary))
            .reduce(online, Figure::plus)
            .result(),
        storage.capacity() == null ? null : gigabytes(storage.capacity()));
  }

  private static Figure gigabytes(Figure bytes) {
    return new Figure(
        bytes.value().divide(Figure.GIGABYTE),
        Figure.Unit.GIGABYTES,
        bytes.working(),
        Figure.Form.VALUE);
  }
}
