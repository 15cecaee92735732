# ruff: noqa: E501

from cardinal.syntax.links.keys import COMMAND, TASK
from tests.frameworks.support import App, lines

CONTROLLER = "app/controllers/photos_controller.rb"
FILES = {
    "config/routes.rb": """
        Rails.application.routes.draw do
          root "photos#index"
          concern :likable do
            post :like, on: :member
          end
          resources :photos, only: %i[index show destroy], concerns: :likable do
            collection { get :search }
            resources :comments, only: %i[create edit], shallow: true
          end
          namespace :admin do
            resource :profile, only: :update
          end
          scope "(:locale)", as: :local do
            match "about" => "pages#about", via: :all
          end
          get "pages/help"
        end
    """,
    CONTROLLER: """
        class PhotosController < ActionController::Base
          before_action :find, only: :show, if: :open?
          rescue_from Missing, with: :missing
          def index; end
          def show; end
          def destroy; redirect_to photo_path(1); end
          def search; end
          def like; send(:missing); end
          def find; end
          def open?; end
          def missing; end
        end
    """,
    "app/controllers/admin/profiles_controller.rb": """
        class Admin::ProfilesController
          def update; end
        end
    """,
    "test/integration/photos_test.rb": """
        class PhotosTest
          def test_all
            delete photo_url(photo)
            get "/photos/#{id}.json"
            get "/photos/search"
          end
        end
    """,
    "test/functional/photos_controller_test.rb": """
        class PhotosControllerTest
          def test_index
            get :index
          end
        end
    """,
}


def test_the_routes_are_those_that_rails_would_list(tmp_path):
    assert App(tmp_path, FILES).routes == lines("""
        GET / -> PhotosController.index [root]
        GET /photos -> PhotosController.index [photos]
        GET /photos/{id} -> PhotosController.show [photo]
        DELETE /photos/{id} -> PhotosController.destroy [photo]
        POST /photos/{id}/like -> PhotosController.like [like_photo]
        GET /photos/search -> PhotosController.search [search_photos]
        POST /photos/{photo_id}/comments -> none [photo_comments]
        GET /comments/{id}/edit -> none [edit_comment]
        PATCH /admin/profile -> Admin.ProfilesController.update [admin_profile]
        PUT /admin/profile -> Admin.ProfilesController.update [admin_profile]
        ANY /{locale}/about -> none [local_about]
        ANY /about -> none [local_about]
        GET /pages/help -> none [pages_help]
    """)


def test_requests_and_helpers_reach_the_action_for_their_method(tmp_path):
    app, test = App(tmp_path, FILES), "test/integration/photos_test.rb"
    assert app.users(CONTROLLER, "PhotosController.destroy", "test") == [f"{test}:3"]
    assert app.users(CONTROLLER, "PhotosController.show", "test") == [f"{test}:4"]
    assert app.users(CONTROLLER, "PhotosController.search", "test") == [f"{test}:5"]
    assert f"{CONTROLLER}:6" in app.users(CONTROLLER, "PhotosController.show")
    assert app.users(CONTROLLER, "PhotosController.destroy", "app") == []
    assert app.users(CONTROLLER, "PhotosController.index", "test") == [
        "test/functional/photos_controller_test.rb:3"
    ]


def test_symbols_name_methods(tmp_path):
    app = App(tmp_path, FILES)
    assert app.users(CONTROLLER, "PhotosController.find") == [f"{CONTROLLER}:2"]
    assert app.users(CONTROLLER, "PhotosController.open?") == [f"{CONTROLLER}:2"]
    missing = app.users(CONTROLLER, "PhotosController.missing")
    assert missing == [f"{CONTROLLER}:3", f"{CONTROLLER}:8"]


def test_jobs_and_rake_tasks(tmp_path):
    files = {
        "app/jobs/mail_job.rb": "class MailJob < ApplicationJob\n  def perform; end\n  def size; end\nend",
        "lib/tasks/mail.rake": """
            namespace :mail do
              task send: :environment do
                MailJob.set(wait: 1).perform_later
                jobs.map(&:size)
              end
            end
        """,
        "test/mail_test.rb": 'Rake::Task["mail:send"].invoke',
    }
    app = App(tmp_path, files)
    assert app.keys(TASK) == ["MailJob -> MailJob.perform"]
    assert app.users("app/jobs/mail_job.rb", "MailJob.perform") == ["lib/tasks/mail.rake:3"]
    assert app.users("app/jobs/mail_job.rb", "MailJob.size") == ["lib/tasks/mail.rake:4?"]
    assert app.readers(COMMAND, "mail:send") == ["test/mail_test.rb:1"]


def test_a_controller_whose_name_has_an_acronym(tmp_path):
    files = {
        "config/routes.rb": """
            Rails.application.routes.draw do
              namespace(:api) { resources :tags, :oauth_apps, only: :index }
              resources :tags, only: :index
            end
        """,
        "app/controllers/api/tags_controller.rb": "module API\nclass TagsController\ndef index; end\nend\nend",
        "app/controllers/api/oauth_apps_controller.rb": "class API::OAuthAppsController\ndef index; end\nend",
    }
    assert App(tmp_path, files).routes == lines("""
        GET /api/tags -> API.TagsController.index [api_tags]
        GET /api/oauth_apps -> API.OAuthAppsController.index [api_oauth_apps]
        GET /tags -> none [tags]
    """)
