"""What each Python added to its library. tests/grading/python_names.py writes this.

An entry is a module, `module.name`, `module.Class.method`, or one of those with `(keyword=)`.
"""

ADDED = {
    (3, 11): """
        asyncio.Barrier asyncio.BrokenBarrierError asyncio.Runner
        asyncio.Server(ssl_shutdown_timeout=) asyncio.Task(context=) asyncio.TaskGroup
        asyncio.Timeout asyncio.create_task(context=) asyncio.timeout asyncio.timeout_at
        builtins.BaseExceptionGroup builtins.Exception.add_note builtins.ExceptionGroup
        builtins.exec(closure=) contextlib.chdir dataclasses.dataclass(weakref_slot=)
        dataclasses.make_dataclass(weakref_slot=) datetime.UTC enum.CONFORM enum.CONTINUOUS
        enum.EJECT enum.EnumCheck enum.EnumType enum.FlagBoundary enum.KEEP enum.NAMED_FLAGS
        enum.ReprEnum enum.STRICT enum.StrEnum enum.UNIQUE enum.global_enum enum.global_enum_repr
        enum.global_flag_repr enum.global_str enum.member enum.nonmember enum.pickle_by_enum_name
        enum.pickle_by_global_name enum.property enum.verify glob.glob(include_hidden=)
        glob.iglob(include_hidden=) logging.getLevelNamesMapping math.cbrt math.exp2 operator.call
        re.NOFLAG shutil.rmtree(dir_fd=) statistics.fmean(weights=)
        statistics.linear_regression(proportional=) string.Template.get_identifiers
        string.Template.is_valid sys.exception tomllib typing.LiteralString typing.Never
        typing.NotRequired typing.Required typing.Self typing.TypeVarTuple typing.Unpack
        typing.assert_never typing.assert_type typing.clear_overloads typing.dataclass_transform
        typing.get_overloads typing.reveal_type uuid.Enum(boundary=) uuid.SafeUUID(boundary=)
        warnings.catch_warnings(action=) warnings.catch_warnings(append=)
        warnings.catch_warnings(category=) warnings.catch_warnings(lineno=)
    """,
    (3, 12): """
        asyncio.Task(eager_start=) asyncio.create_eager_task_factory asyncio.eager_task_factory
        asyncio.run(loop_factory=) builtins.bool.is_integer builtins.int.is_integer calendar.APRIL
        calendar.AUGUST calendar.DECEMBER calendar.Day calendar.FEBRUARY calendar.JANUARY
        calendar.JULY calendar.JUNE calendar.MARCH calendar.MAY calendar.Month calendar.NOVEMBER
        calendar.OCTOBER calendar.SEPTEMBER collections.abc.Buffer csv.QUOTE_NOTNULL
        csv.QUOTE_STRINGS dataclasses.make_dataclass(module=) fractions.Fraction.is_integer
        itertools.batched logging.getHandlerByName logging.getHandlerNames math.nextafter(steps=)
        math.sumprod os.path.isjunction os.path.splitroot pathlib.Path.exists(follow_symlinks=)
        pathlib.Path.glob(case_sensitive=) pathlib.Path.is_junction
        pathlib.Path.match(case_sensitive=) pathlib.Path.relative_to(walk_up=)
        pathlib.Path.rglob(case_sensitive=) pathlib.Path.walk pathlib.Path.with_segments
        pathlib.PosixPath.exists(follow_symlinks=) pathlib.PosixPath.glob(case_sensitive=)
        pathlib.PosixPath.is_junction pathlib.PosixPath.match(case_sensitive=)
        pathlib.PosixPath.relative_to(walk_up=) pathlib.PosixPath.rglob(case_sensitive=)
        pathlib.PosixPath.walk pathlib.PosixPath.with_segments
        pathlib.WindowsPath.exists(follow_symlinks=) pathlib.WindowsPath.glob(case_sensitive=)
        pathlib.WindowsPath.is_junction pathlib.WindowsPath.match(case_sensitive=)
        pathlib.WindowsPath.relative_to(walk_up=) pathlib.WindowsPath.rglob(case_sensitive=)
        pathlib.WindowsPath.walk pathlib.WindowsPath.with_segments random.Random.binomialvariate
        random.SystemRandom.binomialvariate random.binomialvariate re.RegexFlag.is_integer
        shutil.rmtree(onexc=) statistics.correlation(method=) sys.activate_stack_trampoline
        sys.deactivate_stack_trampoline sys.getunicodeinternedsize sys.is_stack_trampoline_active
        tempfile.NamedTemporaryFile(delete_on_close=) tempfile.TemporaryDirectory(delete=)
        types.get_original_bases typing.TypeAliasType typing.override uuid.main
    """,
    (3, 13): """
        argparse.Action(deprecated=) argparse.BooleanOptionalAction(deprecated=) array.array.clear
        asyncio.EventLoop asyncio.QueueShutDown base64.z85decode base64.z85encode
        builtins.PythonFinalizationError builtins.eval(globals=) builtins.eval(locals=)
        builtins.exec(globals=) builtins.exec(locals=) builtins.str.replace(count=)
        configparser.ConfigParser(allow_unnamed_section=) configparser.MultilineContinuationError
        configparser.RawConfigParser(allow_unnamed_section=) configparser.UNNAMED_SECTION
        copy.replace enum.EnumDict glob.translate itertools.batched(strict=)
        logging.LoggerAdapter(merge_extra=) math.fma os.path.isdevdrive os.path.splitroot(path=)
        pathlib.Path.from_uri pathlib.Path.full_match pathlib.Path.glob(recurse_symlinks=)
        pathlib.Path.group(follow_symlinks=) pathlib.Path.is_dir(follow_symlinks=)
        pathlib.Path.is_file(follow_symlinks=) pathlib.Path.owner(follow_symlinks=)
        pathlib.Path.read_text(newline=) pathlib.Path.rglob(recurse_symlinks=)
        pathlib.PosixPath.from_uri pathlib.PosixPath.full_match
        pathlib.PosixPath.glob(recurse_symlinks=) pathlib.PosixPath.group(follow_symlinks=)
        pathlib.PosixPath.is_dir(follow_symlinks=) pathlib.PosixPath.is_file(follow_symlinks=)
        pathlib.PosixPath.owner(follow_symlinks=) pathlib.PosixPath.read_text(newline=)
        pathlib.PosixPath.rglob(recurse_symlinks=) pathlib.UnsupportedOperation
        pathlib.WindowsPath.from_uri pathlib.WindowsPath.full_match
        pathlib.WindowsPath.glob(recurse_symlinks=) pathlib.WindowsPath.group(follow_symlinks=)
        pathlib.WindowsPath.is_dir(follow_symlinks=) pathlib.WindowsPath.is_file(follow_symlinks=)
        pathlib.WindowsPath.owner(follow_symlinks=) pathlib.WindowsPath.read_text(newline=)
        pathlib.WindowsPath.rglob(recurse_symlinks=) queue.LifoQueue.shutdown
        queue.PriorityQueue.shutdown queue.Queue.shutdown queue.ShutDown re.PatternError
        shutil.chown(dir_fd=) shutil.chown(follow_symlinks=) statistics.kde statistics.kde_random
        sys.getunicodeinternedsize(_only_immortal=) types.CapsuleType
        types.FunctionType(kwdefaults=) types.LambdaType(kwdefaults=) typing.NoDefault
        typing.ReadOnly typing.TypeIs typing.get_protocol_members typing.is_protocol
        warnings.deprecated
    """,
    (3, 14): """
        annotationlib argparse.ArgumentDefaultsHelpFormatter(color=) argparse.ArgumentParser(color=)
        argparse.ArgumentParser(suggest_on_error=) argparse.HelpFormatter(color=)
        argparse.MetavarTypeHelpFormatter(color=) argparse.RawDescriptionHelpFormatter(color=)
        argparse.RawTextHelpFormatter(color=) asyncio.FrameCallGraphEntry asyncio.FutureCallGraph
        asyncio.capture_call_graph asyncio.format_call_graph asyncio.future_add_to_awaited_by
        asyncio.future_discard_from_awaited_by asyncio.print_call_graph builtins.bytearray.resize
        builtins.complex.from_number builtins.float.from_number builtins.map(strict=)
        builtins.memoryview.count builtins.memoryview.index compression concurrent.interpreters
        configparser.InvalidWriteError configparser.UnnamedSectionDisabledError
        dataclasses.Field(doc=) dataclasses.field(doc=) dataclasses.make_dataclass(decorator=)
        datetime.date.strptime datetime.time.strptime decimal.Decimal.from_number
        decimal.IEEEContext decimal.IEEE_CONTEXT_MAX_BITS fnmatch.filterfalse
        fractions.Fraction.from_number functools.Placeholder heapq.heapify_max heapq.heappop_max
        heapq.heappush_max heapq.heappushpop_max heapq.heapreplace_max io.Reader io.Writer
        operator.is_none operator.is_not_none os.path.ALLOW_MISSING os.path.splitroot(p=)
        pathlib.DirEntryInfo pathlib.Path.copy pathlib.Path.copy_into
        pathlib.Path.is_relative_to(other=) pathlib.Path.move pathlib.Path.move_into
        pathlib.Path.relative_to(other=) pathlib.PathInfo pathlib.PosixPath.copy
        pathlib.PosixPath.copy_into pathlib.PosixPath.is_relative_to(other=) pathlib.PosixPath.move
        pathlib.PosixPath.move_into pathlib.PosixPath.relative_to(other=) pathlib.WindowsPath.copy
        pathlib.WindowsPath.copy_into pathlib.WindowsPath.is_relative_to(other=)
        pathlib.WindowsPath.move pathlib.WindowsPath.move_into
        pathlib.WindowsPath.relative_to(other=) pathlib.copy_info pathlib.copyfileobj
        pathlib.ensure_different_files pathlib.ensure_distinct_paths pathlib.magic_open
        string.templatelib sys.is_remote_debug_enabled sys.remote_exec typing.ForwardRef(owner=)
        typing.evaluate_forward_ref typing.get_type_hints(format=) uuid.MAX uuid.NIL uuid.uuid6
        uuid.uuid7 uuid.uuid8
    """,
}
