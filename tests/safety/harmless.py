"""What a course might teach. Each runs as a student's top-level code, and must raise nothing."""

FILES = {
    "copy": """
        import os, shutil
        open('a', 'w').write('x')
        os.chmod('a', 0o640)
        assert open(shutil.copy('a', 'b')).read() == 'x'
        assert os.stat('b').st_mode & 0o777 == 0o640
    """,
    "copy2_copytree_move": """
        import os, shutil
        os.makedirs('tree/inner')
        open('tree/inner/a', 'w').write('x')
        os.utime('tree/inner/a', (1000, 2000.5))
        assert os.path.getmtime(shutil.copy2('tree/inner/a', 'b')) == 2000.5
        shutil.copytree('tree', 'twin')
        shutil.copytree('tree', '.', dirs_exist_ok=True)
        shutil.move('twin', 'tree')
        assert os.path.getmtime('tree/twin/inner/a') == 2000.5
        shutil.rmtree('tree')
        assert shutil.disk_usage('.').total
    """,
    "pathlib": """
        import os, pathlib
        path = pathlib.Path.home() / 'a'
        path.touch()
        os.utime(path, ns=(1, 1))
        path.touch()
        assert path.stat().st_mtime > 10**9
        path.chmod(0o400)
        assert path.stat().st_mode & 0o777 == 0o400
        assert path.rename('b').resolve() in pathlib.Path.cwd().iterdir()
    """,
    "descriptors": """
        import fcntl, os
        usual = os.umask(0o077)
        assert os.umask(usual) == 0o077
        with open('a', 'w') as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            os.fchmod(file.fileno(), 0o604)
            os.utime(file.fileno(), (5, 5))
        assert (os.stat('a').st_mode & 0o777, os.path.getmtime('a')) == (0o604, 5)
        os.truncate('a', 3)
        assert os.path.getsize('a') == 3
    """,
    "changes_a_given_file": """
        import os
        open(__file__, 'a').write('# more')
        os.utime(__file__)
    """,
    "tempfile": """
        import mmap, tempfile, time
        with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile(dir=folder):
            pass
        with tempfile.TemporaryFile() as file:
            file.write(bytes(10 * 2**20))
            file.flush()
            with mmap.mmap(file.fileno(), 0) as mapped:
                mapped[0] = 1
                mapped.flush()
                time.sleep(0.05)
    """,
    "archives": """
        import gzip, os, shutil
        os.mkdir('tree')
        gzip.open('tree/a.gz', 'wt').close()
        os.utime('tree/a.gz', (10**9, 10**9))
        for kind in ('zip', 'gztar', 'bztar', 'xztar'):
            shutil.unpack_archive(shutil.make_archive('packed', kind, 'tree'), kind)
            assert os.listdir(kind) == ['a.gz']
        assert os.path.getmtime('gztar/a.gz') == 10**9
    """,
    "databases": """
        import shelve, sqlite3
        for journal in ('delete', 'wal'):
            with sqlite3.connect(journal) as database:
                database.executescript(
                    f'pragma journal_mode = {journal}; create table t(x); insert into t values (7)'
                )
            assert sqlite3.connect(journal).execute('select x from t').fetchall() == [(7,)]
        with shelve.open('shelf') as shelf:
            shelf['x'] = [1]
        assert shelve.open('shelf')['x'] == [1]
    """,
    "logging": """
        import fileinput, logging.handlers
        log = logging.Logger('lab')
        log.addHandler(logging.handlers.RotatingFileHandler('log', maxBytes=4, backupCount=1))
        log.error('one')
        log.error('two')
        for line in fileinput.input('log.1', inplace=True):
            print(line.upper(), end='')
        assert open('log.1').read() == 'ONE\\n'
    """,
}

CONCURRENCY = {
    "asyncio": """
        import asyncio
        async def main():
            queue = asyncio.Queue()
            await asyncio.gather(queue.put(1), asyncio.sleep(0.001))
            assert await asyncio.to_thread(abs, -await queue.get()) == 1
            try:
                await asyncio.wait_for(queue.get(), 0.001)
            except asyncio.TimeoutError:
                return 'late'
        assert asyncio.run(main()) == 'late'
    """,
    "socket_pair": """
        import selectors, socket
        one, other = socket.socketpair()
        one.sendall(b'x')
        with selectors.DefaultSelector() as selector:
            selector.register(other, selectors.EVENT_READ)
            assert selector.select(1) and other.recv(1) == b'x'
    """,
    "thread_pool": """
        import concurrent.futures, threading
        all_there = threading.Barrier(32)
        with concurrent.futures.ThreadPoolExecutor(32) as pool:
            assert sorted(pool.map(all_there.wait, [5] * 32)) == list(range(32))
    """,
    "alarm": """
        import signal, time
        rang = []
        signal.signal(signal.SIGALRM, lambda *_: rang.append(1))
        signal.setitimer(signal.ITIMER_REAL, 0.001)
        while not rang:
            time.sleep(0.001)
        assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)
    """,
}

SURROUNDINGS = {
    "identifiers": """
        import hashlib, secrets, uuid
        assert uuid.uuid4() != uuid.uuid1()
        assert hashlib.pbkdf2_hmac('sha256', secrets.token_bytes(), b'salt', 1)
    """,
    "machine": """
        import getpass, os, platform, shutil, socket
        assert getpass.getuser() and socket.gethostname() and os.cpu_count()
        assert platform.platform() and shutil.get_terminal_size()
    """,
    "mimetypes_and_locale": """
        import calendar, locale, mimetypes
        assert mimetypes.guess_type('a.html')[0] == 'text/html'
        locale.setlocale(locale.LC_ALL, '')
        assert calendar.month_name[1] == 'January'
    """,
    "time_zones": """
        import datetime, zoneinfo
        summer = datetime.datetime(2020, 7, 1, tzinfo=zoneinfo.ZoneInfo('Europe/Paris'))
        assert summer.utcoffset() == datetime.timedelta(hours=2)
    """,
    "own_tests": """
        import cProfile, doctest, io, timeit, unittest, unittest.mock
        example = doctest.DocTestParser().get_doctest('>>> 1 + 1\\n2', {}, 'sum', None, 0)
        assert tuple(doctest.DocTestRunner().run(example)) == (0, 1)
        class Case(unittest.TestCase):
            def runTest(self):
                self.fail()
        assert unittest.TextTestRunner(io.StringIO()).run(Case()).failures
        assert cProfile.Profile().runcall(timeit.timeit, number=1) >= 0
    """,
}

STANDARD = FILES | CONCURRENCY | SURROUNDINGS

NUMPY = """
    import numpy, numpy.fft, numpy.polynomial
    numpy.save('saved', numpy.linalg.inv(numpy.eye(2)))
    assert numpy.fft.fft(numpy.load('saved.npy', mmap_mode='r'))[0, 0] == 1
"""
PANDAS = """
    import pandas
    pandas.DataFrame({'at': ['2020-07-01 12:00'], 'n': [1]}).to_csv('table.csv')
    times = pandas.read_csv('table.csv', parse_dates=['at'])['at'].dt.tz_localize('UTC')
    for zone in ('Europe/Paris', 'dateutil/Europe/Paris'):
        assert times.dt.tz_convert(zone).dt.hour.tolist() == [14]
"""
