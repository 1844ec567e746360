from file_fixtures import *  # noqa: F403
