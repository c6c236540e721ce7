package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.core.fault.CallFacts;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.integrations.client.AdmittedWork;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The hooks on every driver's statements and connections. A call is taken by the outermost method
 * of the driver itself: pools pass it through, and the driver's calls to itself find it begun.
 */
public final class JdbcHandlers implements Handlers {
  private final ClientCalls calls;
  private final ConnectCalls connects;
  private final Internals internals;
  private final Databases databases;
  private final Sessions sessions = new Sessions();
  private final StatementSql statementSql = new StatementSql();
  private final Attachments<Statement, Execution> faulted = new Attachments<>();

  public JdbcHandlers(ClientCalls calls, Targets targets, Internals internals) {
    this.internals = internals;
    this.calls = calls;
    this.connects = new ConnectCalls(targets, calls.timer());
    this.databases = new Databases(calls);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    if (role.equals("housekeeping")) {
      return (self, args) -> new Housekeeping().begin();
    }
    if (role.equals("check")) {
      return (self, args) ->
          loseIfDown((Connection) self) ? Answer.returning(false) : new Housekeeping().begin();
    }
    Predicate<Object> isWrapper = Wrappers.among(hooked, internals);
    Handler ofDriver = handlerOfDriver(role);
    return (self, args) -> isWrapper.test(self) ? null : ofDriver.enter(self, args);
  }

  private Handler handlerOfDriver(String role) {
    return switch (role) {
      case "execute" -> (self, args) -> execute((Statement) self, args, false);
      case "batch" -> (self, args) -> execute((Statement) self, args, true);
      case "commit" -> (self, args) -> begin((Connection) self, null, "COMMIT", false);
      case "rollback" ->
          (self, args) -> Rollback.begin((Connection) self, sessions, args.length == 0);
      case "autoCommit" ->
          (self, args) ->
              (boolean) args[0] && !isNested()
                  ? Rollback.beforeAutoCommit((Connection) self, sessions)
                  : null;
      case "prepare" -> (self, args) -> (statement, thrown) -> remember(statement, args[0]);
      case "addBatch" -> (self, args) -> remember(self, args[0]);
      default -> (self, args) -> cancel((Statement) self);
    };
  }

  private @Nullable Answer remember(@Nullable Object statement, @Nullable Object sql) {
    try {
      if (statement instanceof Statement given && sql instanceof String text) {
        statementSql.note(given, text);
      }
    } catch (SQLException closed) {
      // The driver reports that itself.
    }
    return null;
  }

  private @Nullable Exit execute(Statement statement, Object[] args, boolean batch) {
    String sql = args.length > 0 && args[0] instanceof String text ? text : null;
    try {
      if (isNested()) {
        // A pool may check a connection with a query.
        return connects.downFaults().any() && loseIfDown(statement.getConnection())
            ? Answer.throwing(DriverErrors.serverDown(statement, batch))
            : null;
      }
      return begin(statement.getConnection(), statement, sql, batch);
    } catch (SQLException closed) {
      return null;
    }
  }

  /** Closes the connection if a fault has stopped its server, and says whether it has. */
  private boolean loseIfDown(@Nullable Connection connection) {
    if (connection == null || !connects.downFaults().any()) {
      return false;
    }
    DatabaseTarget database = databases.of(connection);
    if (database == null || !database.isServerDown(connects)) {
      return false;
    }
    database.lose(connection);
    return true;
  }

  private static boolean isNested() {
    return ClientCall.current() != null || Scope.find(Housekeeping.class) != null;
  }

  /** Begins a commit, or a statement; with no SQL, that which it was prepared with or given. */
  private @Nullable Exit begin(
      @Nullable Connection connection,
      @Nullable Statement statement,
      @Nullable String sql,
      boolean batch) {
    if (connection == null || (statement == null && isNested())) {
      return null;
    }
    DatabaseTarget database = databases.of(connection);
    if (database == null) {
      return null;
    }
    GateCall guards = calls.admitted(database.target());
    return guards == null
        ? send(database, connection, statement, sql, batch)
        : AdmittedWork.around(
            guards,
            AdmittedWork.Step.REPLY,
            SqlFailures.STATEMENT,
            () -> send(database, connection, statement, sql, batch));
  }

  private Exit send(
      DatabaseTarget database,
      Connection connection,
      @Nullable Statement statement,
      @Nullable String sql,
      boolean batch) {
    Target target = database.target();
    Deadline deadline = Deadline.current();
    boolean looksUp = sql == null && (deadline != null || ClientCalls.needsFacts(target));
    String text = looksUp && statement != null ? statementSql.of(connection, statement) : sql;
    String verb = text != null && ClientCalls.needsFacts(target) ? SqlVerb.of(text) : "";
    ClientCall call =
        calls.begin(
            target,
            verb.isEmpty() ? null : CallFacts.sql(verb),
            ClientCalls.isTraced() ? SqlOperation.of(text, connection) : null);
    TimedStatement timed =
        deadline == null
            ? null
            : new TimedStatement(deadline, sessions, connection, statement, target.name(), text);
    return new Execution(
            call, database, connection, statement, batch, verb, timed, sessions, faulted)
        .begin(calls.timer());
  }

  private Exit cancel(Statement statement) {
    Execution execution = faulted.get(statement);
    if (execution != null) {
      execution.cancelDelay();
    }
    // A driver may cancel by sending a statement on another connection.
    return new Housekeeping().begin();
  }
}
