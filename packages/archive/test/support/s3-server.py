"""Serves S3 on loopback from the directory in argv[1], with OpenStack Swift in one process, and prints its port."""

import os
import sys
from array import array

from swift.common import utils

utils.HASH_PATH_SUFFIX = b'test'
utils.eventlet_monkey_patch()

import eventlet.wsgi
from swift.common.ring import RingData
from swift.common.wsgi import loadapp, ConfigString, SwiftHttpProtocol

root = sys.argv[1]
os.mkdir(f'{root}/disk')


class NoCache:
    """A stub for the memcached that the authentication filter requires. S3 requests store nothing in it."""

    get = set = delete = lambda *_, **__: None


def start_server(config):
    defaults = f'[DEFAULT]\nswift_dir = {root}\ndevices = {root}\nmount_check = false\nlog_level = CRITICAL\n'
    app = loadapp(ConfigString(defaults + config))
    app = lambda env, respond, app=app: app({**env, 'swift.cache': NoCache()}, respond)
    listener = eventlet.listen(('127.0.0.1', 0))
    eventlet.spawn(eventlet.wsgi.server, listener, app, log=utils.NullLogger(), protocol=SwiftHttpProtocol)
    return listener.getsockname()[1]


for kind in ('account', 'container', 'object'):
    port = start_server(f'[app:main]\nuse = egg:swift#{kind}')
    device = {'id': 0, 'region': 1, 'zone': 1, 'ip': '127.0.0.1', 'port': port, 'device': 'disk', 'weight': 1}
    RingData([array('H', [0, 0])], [device], 31).save(f'{root}/{kind}.ring.gz')

print(start_server('''
[pipeline:main]
pipeline = listing_formats s3api tempauth proxy-server
[filter:listing_formats]
use = egg:swift#listing_formats
[filter:s3api]
use = egg:swift#s3api
allow_multipart_uploads = false
[filter:tempauth]
use = egg:swift#tempauth
user_test_tester = secret .admin
[app:proxy-server]
use = egg:swift#proxy
account_autocreate = true
'''), flush=True)

# Exit when stdin closes, which happens however the parent test ends.
eventlet.hubs.trampoline(sys.stdin.fileno(), read=True)
